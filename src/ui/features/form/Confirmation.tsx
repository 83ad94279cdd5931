import type { ReactNode } from 'react';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import type { Question } from './calls.ts';

const SHOWN_CHARS = 600;

/** Asks before an irreversible call, and shows what it would send. */
export function Confirmation({ tool, call, answer }: Question & { tool: Tool }): ReactNode {
  const panel = usePanel();
  const text = visibleJson(maskerOf(panel).arguments(tool, call.args));
  const rest = text.length - SHOWN_CHARS;
  return (
    <ConfirmDialog
      title={`Run ${tool.name}?`}
      confirmLabel="Yes, run it"
      onConfirm={() => answer(true)}
      onCancel={() => answer(false)}
    >
      <p>
        This cannot be undone. <strong>{tool.origin}</strong>
        {tool.frame && ` (${describeFrame(tool.frame)})`} will get:
      </p>
      <pre className="confirmed-arguments">{text.slice(0, SHOWN_CHARS)}</pre>
      {rest > 0 && <p className="quiet">And {count(rest, 'more character')}, as in the form.</p>}
    </ConfirmDialog>
  );
}

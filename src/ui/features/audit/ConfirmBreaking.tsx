import type { ReactNode } from 'react';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { count } from '../../../core/base/text.ts';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';

export interface BreakingQuestion {
  changes: readonly AuditFinding[];
  answer: (isAccepted: boolean) => void;
}

export function ConfirmBreaking({ changes, answer }: BreakingQuestion): ReactNode {
  const masker = maskerOf(usePanel());
  return (
    <ConfirmDialog
      title={`Accept ${count(changes.length, 'breaking change')}?`}
      confirmLabel="Accept and save"
      onConfirm={() => answer(true)}
      onCancel={() => answer(false)}
    >
      <p>The new contract describes the page as it is now, so it no longer guards these:</p>
      <section className="audit-breaking" aria-label="Breaking changes" tabIndex={0}>
        {changes.map(({ tool, message }, index) => (
          <p key={index} className="wraps">
            {tool && <span className="code">{masker.text(tool)} </span>}
            {masker.text(message)}
          </p>
        ))}
      </section>
    </ConfirmDialog>
  );
}

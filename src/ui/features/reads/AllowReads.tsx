import { BookCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { allowReads, readRequestsOf } from './read-requests.ts';

interface AllowReadsProps {
  tool: Pick<Tool, 'origin' | 'name'>;
  lines: readonly string[];
  onAllowed?: () => void;
}

/** Lets the user say that held requests only read. */
export function AllowReads({ tool, lines, onAllowed }: AllowReadsProps): ReactNode {
  const panel = usePanel();
  const allowed = useStore(readRequestsOf(panel), ({ sites }) => sites[tool.origin]);
  if (lines.length === 0) return null;
  const named = <code>{lines.join(', ')}</code>;
  if (lines.every((line) => allowed?.includes(line))) {
    return (
      <p className="quiet wraps" role="status">
        From now on, {named} is let through as a read.
      </p>
    );
  }
  const allow = (): void => {
    allowReads(panel, tool, lines);
    onAllowed?.();
  };
  return (
    <div className="row wrap">
      <Button icon={BookCheck} data-agent-action="request.allow-read" onClick={allow}>
        It only reads
      </Button>
      <span className="quiet wraps">Always lets {named} through.</span>
    </div>
  );
}

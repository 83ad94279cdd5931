import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { reachOf } from '../../../core/tools/clients/reach.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { useFrames } from '../../hooks.ts';
import type { Tab } from '../../services.ts';

/** Which agents get a tool, and what to change for those that do not. */
export function SeenBy({ tab, tool }: { tab: Tab; tool: Tool }): ReactNode {
  const all = reachOf(tool, useFrames(tab));
  return (
    <details className="seen-by">
      <summary className="quiet">
        Seen by {all.flatMap(({ agent, gets }) => (gets ? agent : [])).join(', ')}
      </summary>
      <ul>
        {all.map(({ agent, gets, note }) => (
          <li key={agent}>
            {gets ? (
              <Check size={14} role="img" aria-label="Gets it" />
            ) : (
              <X size={14} role="img" aria-label="Does not get it" />
            )}
            <span>
              <strong>{agent}</strong> <span className="quiet">{note}</span>
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

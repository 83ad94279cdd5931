import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { readRequestsOf, withdrawRead } from '../reads/read-requests.ts';

export function ReadRequests(): ReactNode {
  const panel = usePanel();
  const { sites } = useStore(readRequestsOf(panel));
  const all = Object.entries(sites).flatMap(([origin, lines]) =>
    lines.map((line) => ({ origin, line })),
  );
  if (all.length === 0) {
    return (
      <p className="quiet">
        None. When a read’s POST is held although it changes nothing, click It only reads.
      </p>
    );
  }
  return (
    <ul className="settings-list">
      {all.map(({ origin, line }) => (
        <li key={`${origin} ${line}`} className="row">
          <code className="grow">
            {origin} {line}
          </code>
          <IconButton
            icon={X}
            label={`Hold ${line} on ${origin} again`}
            onClick={() => withdrawRead(panel, origin, line)}
          />
        </li>
      ))}
    </ul>
  );
}

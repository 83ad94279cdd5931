import { useState, type ReactNode } from 'react';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { hasKey } from '../../../core/calls/conventions.ts';
import type { LogEntry } from '../../../core/log/entry.ts';
import type { ReplayRisk } from '../../../core/log/replay.ts';
import type { Password } from '../../../core/secrets/arguments.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { JsonTree } from '../result/JsonTree.tsx';

const WARNINGS: Record<ReplayRisk, string> = {
  real: 'The tool no longer takes dryRun, so this would be a real run.',
  irreversible: 'This cannot be undone.',
  unknown: 'This may not be undoable. Reload the page to find out.',
  repeat: 'The first call may have acted.',
};

interface ReplayDialogProps {
  entry: LogEntry;
  tool: Tool;
  risks: ReplayRisk[];
  onConfirm: (passwords: Password[]) => void;
  onCancel: () => void;
}

export function ReplayDialog(props: ReplayDialogProps): ReactNode {
  const { entry, tool, risks } = props;
  const { passwords: fields = [] } = entry;
  const [typed, setTyped] = useState(() => fields.map(() => ''));
  const confirm = (): void =>
    props.onConfirm(
      fields.flatMap(({ pointer, type }, index) => {
        const text = typed[index]!;
        const isNumber = type === 'number' && String(Number(text)) === text;
        return text === '' ? [] : { pointer, value: isNumber ? Number(text) : text };
      }),
    );

  return (
    <ConfirmDialog
      title={`Replay ${entry.tool}?`}
      confirmLabel="Replay"
      onConfirm={confirm}
      onCancel={props.onCancel}
    >
      {fields.length > 0 && (
        <p>
          Secrets are not stored. Type the whole value of each field again for {entry.origin}. A
          blank one is left out.
        </p>
      )}
      {fields.map(({ pointer }, index) => (
        <label key={index} className="stack log-field">
          <code>{pointer}</code>
          <input
            type="password"
            autoComplete="off"
            value={typed[index]}
            onChange={(event) => setTyped(typed.with(index, event.target.value))}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || risks.length > 0 || typed.includes('')) return;
              event.preventDefault();
              confirm();
            }}
          />
        </label>
      ))}
      {risks.length > 0 && (
        <>
          <p>
            <strong>{risks.map((risk) => WARNINGS[risk]).join(' ')}</strong> {entry.origin} gets
            these arguments again{hasKey(tool, entry.args) && ', with the same idempotency key'}:
          </p>
          <JsonTree text={visibleJson(entry.args)} label="Arguments to replay" />
        </>
      )}
    </ConfirmDialog>
  );
}

import { useState, type ReactNode } from 'react';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { hasKey } from '../../../core/calls/conventions.ts';
import type { LogEntry } from '../../../core/calls/log/entry.ts';
import type { Password } from '../../../core/secrets/arguments.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { JsonTree } from '../result/JsonTree.tsx';

interface ReplayDialogProps {
  entry: LogEntry;
  tool: Tool;
  isIrreversible: boolean;
  onConfirm: (passwords: Password[]) => void;
  onCancel: () => void;
}

export function ReplayDialog(props: ReplayDialogProps): ReactNode {
  const { entry, tool, isIrreversible } = props;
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
              if (event.key !== 'Enter' || isIrreversible || typed.includes('')) return;
              event.preventDefault();
              confirm();
            }}
          />
        </label>
      ))}
      {isIrreversible && (
        <>
          <p>
            <strong>This cannot be undone.</strong> {entry.origin} gets these arguments again
            {hasKey(tool, entry.args) && ', with the same idempotency key'}:
          </p>
          <JsonTree text={visibleJson(entry.args)} label="Arguments to replay" />
        </>
      )}
    </ConfirmDialog>
  );
}

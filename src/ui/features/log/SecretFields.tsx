import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { fromPointer } from '../../../core/base/json/pointer.ts';
import type { LogEntry } from '../../../core/calls/log/entry.ts';
import { fieldOf } from '../../../core/secrets/fields.ts';
import { toolKey } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { withNotSecret } from '../../settings.ts';

const FIELDS_SHOWN = 20;

/** The fields of a call that were not stored. The user can declare each one not secret. */
export function SecretFields({ entry }: { entry: LogEntry }): ReactNode {
  const { settings } = usePanel();
  const key = toolKey({ origin: entry.origin, name: entry.tool });
  const declared = useStore(settings, ({ notSecret }) => notSecret[key]);
  const fields = [...new Set(entry.passwords?.map(({ pointer }) => fieldOf(fromPointer(pointer))))];
  return (
    <>
      <p className="quiet">Secrets are not stored. This call had one in:</p>
      <ul className="log-secrets">
        {fields.slice(0, FIELDS_SHOWN).map((field) => {
          const isNotSecret = !!declared?.includes(field);
          const label = isNotSecret ? 'Undo' : 'Not a secret';
          return (
            <li key={field} className="row">
              <code className="grow">{field}</code>
              <output className="quiet">{isNotSecret && 'Stored from now on'}</output>
              <Button
                data-agent-action="log.not-secret"
                aria-label={`${label}: ${field}`}
                onClick={() => settings.setState(withNotSecret(key, field, !isNotSecret))}
              >
                {label}
              </Button>
            </li>
          );
        })}
        {fields.length > FIELDS_SHOWN && <li>and {fields.length - FIELDS_SHOWN} more</li>}
      </ul>
    </>
  );
}

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { withNotSecret } from '../../settings.ts';

export function NotSecretFields(): ReactNode {
  const { settings } = usePanel();
  const fields = Object.entries(useStore(settings, (state) => state.notSecret)).flatMap(
    ([key, all]) => all.map((field) => ({ key, field })),
  );
  if (fields.length === 0) {
    return (
      <p className="quiet">
        None. A field with a name such as <code>pin</code> is taken for a secret, and is not stored.
        If it is not one, select its call in the Log and click Not a secret.
      </p>
    );
  }
  return (
    <ul className="settings-list">
      {fields.map(({ key, field }) => (
        <li key={`${key} ${field}`} className="row">
          <code className="grow">
            {key} {field}
          </code>
          <IconButton
            icon={X}
            label={`Treat ${field} of ${key} as a secret again`}
            onClick={() => settings.setState(withNotSecret(key, field, false))}
          />
        </li>
      ))}
    </ul>
  );
}

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { usePanel } from '../../hooks.ts';
import { withEffect } from '../../settings.ts';

export function EffectOverrides(): ReactNode {
  const { settings } = usePanel();
  const effects = Object.entries(useStore(settings, (state) => state.effects));
  if (effects.length === 0) {
    return (
      <p className="quiet">
        None. A tool's effect decides whether a model must ask before it calls: set it under the
        tool's Schema.
      </p>
    );
  }
  return (
    <ul className="settings-list">
      {effects.map(([key, effect]) => (
        <li key={key} className="row">
          <code className="grow">{key}</code>
          <EffectBadge effect={effect} />
          <IconButton
            icon={X}
            label={`Reset the effect of ${key}`}
            onClick={() => settings.setState(withEffect(key, undefined))}
          />
        </li>
      ))}
    </ul>
  );
}

import type { ReactNode } from 'react';
import { PRESETS, type Preset } from '../../../models/presets.ts';
import { Button } from '../../components/Button.tsx';

interface PresetsProps {
  current?: Preset;
  onPick: (preset: Preset) => void;
}

/** Fills in a well-known server's address. It sends nothing to find out which of them is running. */
export function Presets({ current, onPick }: PresetsProps): ReactNode {
  return (
    <div className="row wrap">
      {PRESETS.map((preset) => (
        <Button
          key={preset.name}
          aria-pressed={preset === current}
          data-agent-action="model.preset"
          onClick={() => onPick(preset)}
        >
          {preset.name}
        </Button>
      ))}
    </div>
  );
}

export function SetUpLine({ preset: { setUp, command } }: { preset: Preset }): ReactNode {
  return (
    <>
      {setUp} {command && <code>{command}</code>}
    </>
  );
}

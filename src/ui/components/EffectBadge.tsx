import type { ReactNode } from 'react';
import type { EffectLabel } from '../../core/tools/effect.ts';
import { Badge, type Tone } from './Badge.tsx';

const LOOKS: Record<EffectLabel, { tone: Tone; meaning: string }> = {
  read: { tone: 'ok', meaning: 'Changes nothing: a model may call it without asking' },
  write: { tone: 'warning', meaning: 'Changes something: a model must ask first' },
  irreversible: { tone: 'error', meaning: 'Cannot be undone: every call asks first' },
  undeclared: { tone: 'neutral', meaning: 'Declares no effect, so it is treated as a write' },
  unknown: { tone: 'neutral', meaning: 'Not known until the page reloads: every call asks first' },
};

export function EffectBadge({ effect = 'undeclared' }: { effect?: EffectLabel }): ReactNode {
  return (
    <Badge tone={LOOKS[effect].tone} title={LOOKS[effect].meaning}>
      {effect}
    </Badge>
  );
}

export function toneOfEffect(effect: EffectLabel): Tone {
  return LOOKS[effect].tone;
}

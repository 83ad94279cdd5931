import {
  Ban,
  Bug,
  CircleCheck,
  CircleStop,
  CircleX,
  ClockAlert,
  TriangleAlert,
  Unplug,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outcome } from '../../../core/calls/record.ts';
import { Badge, type Tone } from '../../components/Badge.tsx';
import './OutcomeBadge.css';

export const OUTCOME_LOOKS: Record<Outcome, { icon: LucideIcon; tone: Tone; meaning: string }> = {
  ok: { icon: CircleCheck, tone: 'ok', meaning: 'The tool finished without a failure' },
  error: { icon: CircleX, tone: 'error', meaning: 'The call failed' },
  threw: { icon: Bug, tone: 'error', meaning: 'The tool threw an error' },
  invalid: { icon: TriangleAlert, tone: 'warning', meaning: 'Bad arguments: nothing was called' },
  denied: { icon: Ban, tone: 'special', meaning: 'Not approved: nothing was called' },
  cancelled: { icon: CircleStop, tone: 'neutral', meaning: 'The call was stopped' },
  timeout: { icon: ClockAlert, tone: 'warning', meaning: 'The tool did not answer in time' },
  gone: { icon: Unplug, tone: 'info', meaning: 'The tool, its frame or its tab went away first' },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  const { icon, tone, meaning } = OUTCOME_LOOKS[outcome];
  return (
    <Badge tone={tone} icon={icon} title={meaning} data-badge={outcome}>
      {outcome}
    </Badge>
  );
}

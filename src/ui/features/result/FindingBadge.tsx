import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { findingLabel } from '../../../core/calls/trace/lines.ts';
import type { CallFinding } from '../../../core/tools/trace.ts';
import { Badge } from '../../components/Badge.tsx';

/** Marks a call that broke what its tool declares, where there is no room to say how. */
export function FindingBadge({ finding }: { finding?: Omit<CallFinding, 'message'> }): ReactNode {
  return (
    finding && (
      <Badge tone={finding.severity} icon={TriangleAlert} data-finding={finding.rule}>
        {findingLabel(finding)}
      </Badge>
    )
  );
}

import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Severity } from '../../../core/runs/report/finding.ts';
import './SeverityIcon.css';

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

interface SeverityIconProps {
  severity: Severity;
  /** Without a label, the text next to the icon must state the severity. */
  label?: string;
}

export function SeverityIcon({ severity, label }: SeverityIconProps): ReactNode {
  const Icon = ICONS[severity];
  return (
    <span
      className="severity-icon"
      data-tone={severity}
      role={label && 'img'}
      aria-label={label}
      title={label}
    >
      <Icon />
    </span>
  );
}

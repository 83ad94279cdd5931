import { Crosshair, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { ruleOf } from '../../../core/runs/lint/all-rules.ts';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { RegisteredAt } from '../source/RegisteredAt.tsx';
import { Advice } from './Advice.tsx';

interface FindingDetailsProps {
  finding: AuditFinding;
  showOrigin: boolean;
  /** Its element could not be highlighted. */
  isUnseen: boolean;
  onHighlight: () => void;
  onShowTool?: () => void;
}

export function FindingDetails(props: FindingDetailsProps): ReactNode {
  const { finding, showOrigin, isUnseen, onHighlight, onShowTool } = props;
  const { severity, message, tool, path, origin, element, subject } = finding;
  const rule = ruleOf(finding);
  const where = Object.entries({
    Tool: tool,
    [element ? 'Element' : 'Path']: path,
    Origin: showOrigin && origin,
    Registered: subject?.registeredAt && <RegisteredAt tool={subject} />,
  }).filter(([, value]) => value);
  return (
    <section className="scroll padded stack" aria-label="Finding" tabIndex={0}>
      <h2 className="row">
        <Badge tone={severity}>{severity}</Badge>
        <span className="code">{rule.id}</span>
      </h2>
      <p>{message}</p>
      {where.length > 0 && (
        <dl className="audit-where">
          {where.map(([label, value]) => (
            <div key={label}>
              <dt className="quiet">{label}</dt>
              <dd className="code">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <Advice title="Why it matters" text={rule.why} />
      <Advice title="How to fix it" text={rule.fix} />
      <div className="row wrap">
        {element && (
          <Button icon={Crosshair} data-agent-action="audit.highlight" onClick={onHighlight}>
            Highlight in the page
          </Button>
        )}
        {onShowTool && (
          <Button icon={Wrench} onClick={onShowTool}>
            Show the tool
          </Button>
        )}
      </div>
      {isUnseen && <output className="quiet">The element is hidden, or has been removed.</output>}
    </section>
  );
}

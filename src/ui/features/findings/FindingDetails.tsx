import type { ReactNode } from 'react';
import { clip } from '../../../core/base/text.ts';
import type { Finding, RuleText } from '../../../core/runs/report/finding.ts';
import { placeText } from '../../../core/tools/source-place.ts';
import { Badge } from '../../components/Badge.tsx';
import { Advice } from './Advice.tsx';

/** The form has all of it. */
const LONGEST_INPUT = 1000;

interface FindingDetailsProps {
  finding: Finding;
  rule: Pick<RuleText, 'why' | 'fix'> | undefined;
  /** More facts, or others in the place of the finding's own, by their labels. */
  facts?: Record<string, ReactNode>;
  /** What can be done about it. */
  children?: ReactNode;
}

export function FindingDetails({ finding, rule, facts, children }: FindingDetailsProps): ReactNode {
  const {
    severity,
    message,
    tool,
    path,
    routes,
    args,
    answer,
    alsoIn,
    role,
    roles,
    evidence = [],
    location,
  } = finding;
  const shown = Object.entries({
    Tool: tool,
    [path?.startsWith('/') ? 'Path' : 'Element']: path,
    'Also in': alsoIn?.join(', '),
    Role: roles?.join(', ') ?? role,
    Routes: routes?.join(', '),
    Input: args && clip(JSON.stringify(args), LONGEST_INPUT),
    Answer: answer,
    Registered: location && placeText(location),
    ...facts,
  }).filter(([, value]) => Boolean(value));
  return (
    <section className="scroll padded stack finding" aria-label="Finding" tabIndex={0}>
      <h2 className="row">
        <Badge tone={severity}>{severity}</Badge>
        <span className="code">{finding.rule}</span>
      </h2>
      <div>
        <p>{message}</p>
        {evidence.length > 0 && (
          <ul>
            {evidence.map((line, index) => (
              <li key={index}>{line}</li>
            ))}
          </ul>
        )}
      </div>
      {shown.length > 0 && (
        <dl className="finding-facts">
          {shown.map(([label, value]) => (
            <div key={label}>
              <dt className="quiet">{label}</dt>
              <dd className="code">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {children}
      {rule && <Advice title="Why it matters" text={rule.why} />}
      {rule && <Advice title="How to fix it" text={rule.fix} />}
    </section>
  );
}

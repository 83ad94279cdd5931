import type { ReactNode } from 'react';
import { clip } from '../../../core/base/text.ts';
import type { Finding, RuleText } from '../../../core/runs/report/finding.ts';
import { placeText } from '../../../core/tools/source-place.ts';
import { Badge } from '../../components/Badge.tsx';
import { Advice } from './Advice.tsx';
import './Findings.css';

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

export function FindingDetails(props: FindingDetailsProps): ReactNode {
  const { severity, rule, message } = props.finding;
  return (
    <section className="scroll padded stack finding" aria-label="Finding" tabIndex={0}>
      <h2 className="row">
        <Badge tone={severity}>{severity}</Badge>
        <span className="code">{rule}</span>
      </h2>
      <p>{message}</p>
      <FindingFacts {...props} />
    </section>
  );
}

/** All of a finding but its message. */
export function FindingFacts({ finding, rule, facts, children }: FindingDetailsProps): ReactNode {
  const {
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
    <>
      {evidence.length > 0 && (
        <ul>
          {evidence.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      )}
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
      {rule?.why && <Advice title="Why it matters" text={rule.why} />}
      {rule?.fix && <Advice title="How to fix it" text={rule.fix} />}
    </>
  );
}

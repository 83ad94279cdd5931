import { ArrowRight, ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import {
  compareResults,
  type Change,
  type ComparedCase,
} from '../../../../core/evals/report/compare.ts';
import { runChanges } from '../../../../core/evals/report/run-changes.ts';
import { groupBy } from '../../../../core/group-by.ts';
import type { EvalRun, KeptResult } from './history.ts';
import { ScoreMark } from './ScoreMark.tsx';
import { Trials } from './Trials.tsx';

const HEADINGS: Record<Change, string> = {
  worse: 'Worse',
  better: 'Better',
  unclear: 'Too few runs to tell',
  same: 'The same',
  unknown: 'Not scored in both',
};

interface ComparisonProps {
  run: EvalRun;
  baseline?: EvalRun;
}

export function Comparison({ run, baseline }: ComparisonProps): ReactNode {
  const compared = compareResults(baseline?.results ?? [], run.results);
  const groups = Object.entries(HEADINGS).map(([change, heading]) => ({
    heading: baseline ? heading : 'Cases',
    cases: compared.filter((each) => each.change === change),
  }));
  return (
    <>
      {baseline && <Differences run={run} baseline={baseline} />}
      {groups
        .filter(({ cases }) => cases.length > 0)
        .map(({ heading, cases }) => (
          <section key={heading} aria-label={heading}>
            <h2 className="eval-group">
              {heading} · {cases.length}
            </h2>
            {cases.map((each) => (
              <ComparedRow key={each.key} compared={each} run={run} baseline={baseline} />
            ))}
          </section>
        ))}
    </>
  );
}

/** What may explain a change: another model, page or tool. */
function Differences({ run, baseline }: Required<ComparisonProps>): ReactNode {
  const { changes, gaps } = useMemo(() => runChanges(baseline, run), [baseline, run]);
  return (
    <>
      {changes.length > 0 && (
        <section aria-label="What changed">
          <h2 className="eval-group">What changed</h2>
          <dl className="eval-differences padded">
            {[...groupBy(changes, ({ subject }) => subject)].map(([subject, own]) => (
              <div key={subject}>
                <dt>{subject}</dt>
                {own.map(({ message, before, after }, index) => (
                  <dd key={index}>
                    {message ?? (
                      <>
                        <del>{before}</del> <ins>{after}</ins>
                      </>
                    )}
                  </dd>
                ))}
              </div>
            ))}
          </dl>
        </section>
      )}
      {gaps.length > 0 && (
        <section aria-label="Not compared">
          <h2 className="eval-group">Not compared</h2>
          <div className="eval-differences padded quiet">
            {gaps.map(({ message }) => (
              <p key={message}>{message}</p>
            ))}
          </div>
        </section>
      )}
    </>
  );
}

function ComparedRow(props: ComparisonProps & { compared: ComparedCase<KeptResult> }): ReactNode {
  const {
    run,
    baseline,
    compared: { name, before, after },
  } = props;
  const [isOpen, setIsOpen] = useState(false);
  const wasEdited = before && after && before.fingerprint !== after.fingerprint;
  const markOf = (result?: KeptResult): ReactNode =>
    result ? <ScoreMark result={result} /> : <span className="quiet">not run</span>;
  const details = (of?: EvalRun, result?: KeptResult): ReactNode =>
    result && (
      <>
        {baseline && <h3>Run {of!.number}</h3>}
        <Trials result={result} />
      </>
    );
  return (
    <details
      className="eval-compared"
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary className="row wrap">
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <span className="eval-compared-name">
          {name} {wasEdited && <span className="quiet">(edited between the runs)</span>}
        </span>
        <span className="row">
          {baseline && markOf(before)}
          {baseline && <ArrowRight role="img" aria-label="then" />}
          {markOf(after)}
        </span>
      </summary>
      {isOpen && (
        <div className="stack padded">
          {details(run, after)}
          {details(baseline, before)}
        </div>
      )}
    </details>
  );
}

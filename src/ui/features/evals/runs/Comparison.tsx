import { ArrowRight, ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import {
  adviceOn,
  CHANGE_LABELS,
  compareResults,
  compareTotals,
  totalText,
} from '../../../../core/runs/evals/report/compare.ts';
import type { ComparedCase, ComparedTotal } from '../../../../core/runs/evals/report/compare.ts';
import { INTERVAL_NOTE } from '../../../../core/runs/evals/report/rate.ts';
import { scoreOf } from '../../../../core/runs/evals/report/report.ts';
import type { RunChanges } from '../../../../core/runs/evals/report/run-changes.ts';
import { groupBy } from '../../../../core/base/group-by.ts';
import { count } from '../../../../core/base/text.ts';
import type { EvalRun, KeptResult } from './history.ts';
import { ScoreMark } from './ScoreMark.tsx';
import { setupChanges } from './setup-changes.ts';
import { Trials } from './Trials.tsx';
import { WordingChanges } from './WordingChanges.tsx';

interface ComparisonProps {
  run: EvalRun;
  baseline?: EvalRun;
}

export function Comparison({ run, baseline }: ComparisonProps): ReactNode {
  const { compared, total, differences } = useMemo(() => {
    const options = { isSmoke: !run.model && !baseline?.model };
    return {
      compared: compareResults(baseline?.results ?? [], run.results, options),
      total: baseline && compareTotals(baseline.results, run.results, options),
      differences: baseline
        ? setupChanges(baseline, run)
        : { changes: [], gaps: run.unusedWording ?? [] },
    };
  }, [run, baseline]);
  const groups = Object.entries(CHANGE_LABELS).map(([change, heading]) => ({
    heading: baseline ? heading : 'Cases',
    cases: compared.filter((each) => each.change === change),
  }));
  const isFair =
    differences.changes.length === 0 &&
    !compared.some((each) => each.change === 'unknown' || wasEdited(each));
  return (
    <>
      {total && <Verdict total={total} compared={compared} />}
      {baseline && (
        <WordingChanges run={run} baseline={baseline} change={isFair ? total?.change : undefined} />
      )}
      <Differences {...differences} />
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
      {run.results.some((result) => scoreOf(result).scored > 1) && (
        <p className="eval-note padded quiet">{INTERVAL_NOTE}</p>
      )}
    </>
  );
}

function wasEdited({ before, after }: ComparedCase<KeptResult>): boolean {
  return before !== undefined && after !== undefined && before.fingerprint !== after.fingerprint;
}

const TONES = {
  better: 'ok',
  worse: 'error',
  unclear: 'warning',
  same: 'neutral',
  unknown: 'neutral',
};

const SENTENCES = { better: 'did better', worse: 'did worse', unknown: 'could not be compared' };

/** Over all cases. A total can hide a loss behind a gain, so it counts the cases of each too. */
function Verdict(props: { total: ComparedTotal; compared: ComparedCase<KeptResult>[] }): ReactNode {
  const { total, compared } = props;
  const moved = Object.entries(SENTENCES).flatMap(([change, words]) => {
    const amount = compared.filter((each) => each.change === change).length;
    return amount > 0 && total.change !== 'unknown' ? `${count(amount, 'case')} ${words}.` : [];
  });
  return (
    <section
      className="eval-verdict padded"
      aria-label="Over all cases"
      data-tone={TONES[total.change]}
    >
      <h2>Over all cases</h2>
      <p>{[totalText(total), ...moved].join(' ')}</p>
    </section>
  );
}

/** What may explain a change: another model, page or tool. */
function Differences({ changes, gaps }: RunChanges): ReactNode {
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
  const { run, baseline, compared } = props;
  const { name, before, after } = compared;
  const advice = adviceOn(compared);
  const [isOpen, setIsOpen] = useState(false);
  const markOf = (result?: KeptResult): ReactNode =>
    result ? (
      <span className="eval-score">
        <ScoreMark result={result} withInterval />
      </span>
    ) : (
      <span className="quiet">not run</span>
    );
  const details = (of?: EvalRun, result?: KeptResult): ReactNode =>
    result && (
      <>
        {baseline && (
          <h3>
            Run {of!.number}
            {of!.wording && ', with your wording'}
          </h3>
        )}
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
          {name} {wasEdited(compared) && <span className="quiet">(edited between the runs)</span>}
        </span>
        <span className="row">
          {baseline && markOf(before)}
          {baseline && <ArrowRight role="img" aria-label="then" />}
          {markOf(after)}
        </span>
        {advice && <span className="eval-advice quiet">{advice}</span>}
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

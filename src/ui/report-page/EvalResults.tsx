import { Fragment, type ReactNode } from 'react';
import { overridesOf, subjectName } from '../../core/agent/wording/overrides.ts';
import {
  adviceOn,
  CHANGE_LABELS,
  changeText,
  totalText,
  type Difference,
} from '../../core/runs/evals/report/compare.ts';
import { COST_NOTE, meanCostText, totalCostText } from '../../core/runs/evals/report/cost.ts';
import { INTERVAL_NOTE, intervalText } from '../../core/runs/evals/report/rate.ts';
import {
  scoreOf,
  scoreText,
  summaryOf,
  unjudgedText,
  type CaseResult,
} from '../../core/runs/evals/report/report.ts';
import { columnName, comparisonOf, type EvalTable } from '../../core/runs/evals/report/table.ts';
import { Badge } from '../components/Badge.tsx';
import { Disclosure } from '../components/Disclosure.tsx';
import { Paged } from '../components/Paged.tsx';
import { ScoreMark } from '../features/evals/runs/ScoreMark.tsx';
import { Trials } from '../features/evals/runs/Trials.tsx';

const CHANGE_NOTE =
  'A change is called better or worse only if chance would give one as large less than 1 time in 20.';

export function EvalResults({ table }: { table: EvalTable & { role?: string } }): ReactNode {
  const { file, role, columns } = table;
  const hasRates =
    columns.length > 1 || columns[0]!.results.some(({ trials }) => trials.length > 1);
  const wording = columns.find((column) => column.wording)?.wording;
  return (
    <>
      <div className="report-row">
        <h3 className="wraps">
          <code>{file}</code> {role && `as ${role}`}
        </h3>
        {columns.map((column, index) => {
          const comparison = comparisonOf(column, columns);
          const cost = totalCostText(column.results.flatMap(({ trials }) => trials));
          return (
            <p key={index}>
              {columnName(column)}: {summaryOf(column.results)}{' '}
              <span className="quiet">{cost && `${cost}.`}</span>{' '}
              {comparison && (
                <strong>{`Against ${columnName(comparison.baseline)}. ${totalText(comparison.total)}`}</strong>
              )}
            </p>
          );
        })}
        {overridesOf(wording ?? {}).map((override) => (
          <p key={subjectName(override)}>
            <span className="quiet">The new wording of {subjectName(override)}:</span>{' '}
            {override.text}
          </p>
        ))}
      </div>
      {hasRates && <Rates columns={columns} />}
      <Paged items={columns[0]!.results}>
        {({ name }, row) => (
          <Disclosure
            key={row}
            open={columns.some(({ results }) => scoreOf(results[row]!).cause)}
            summary={
              <>
                <span className="grow">{name}</span>
                {columns.map(({ results }, index) => (
                  <ScoreMark key={index} result={results[row]!} />
                ))}
              </>
            }
          >
            {columns.map((column, index) => (
              <Fragment key={index}>
                {columns.length > 1 && <h4>{columnName(column)}</h4>}
                <Trials result={column.results[row]!} />
              </Fragment>
            ))}
          </Disclosure>
        )}
      </Paged>
    </>
  );
}

function Rates({ columns }: Pick<EvalTable, 'columns'>): ReactNode {
  const comparisons = columns.map((column) => comparisonOf(column, columns));
  const notes = [
    INTERVAL_NOTE,
    columns.some(({ model }) => model) && COST_NOTE,
    comparisons.some(Boolean) && CHANGE_NOTE,
  ];
  return (
    <>
      <div className="report-rates" role="region" aria-label="Pass rates" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {['Case', ...columns.map(columnName)].map((name, index) => (
                <th key={index} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {columns[0]!.results.map(({ name }, row) => (
              <tr key={row}>
                <th scope="row">{name}</th>
                {columns.map(({ results }, index) => (
                  <Rate
                    key={index}
                    result={results[row]!}
                    difference={comparisons[index]?.cases[row]}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="report-row quiet">{notes.filter(Boolean).join(' ')}</p>
    </>
  );
}

function Rate({ result, difference }: { result: CaseResult; difference?: Difference }): ReactNode {
  const change = difference?.change;
  return (
    <td>
      <strong>{scoreText(result)}</strong>{' '}
      <span className="quiet">{intervalText(scoreOf(result))}</span>
      <small>{unjudgedText(result)}</small>
      <small>{meanCostText(result.trials)}</small>
      {(change === 'better' || change === 'worse') && (
        <Badge tone={change === 'better' ? 'ok' : 'error'}>{CHANGE_LABELS[change]}</Badge>
      )}
      {change === 'unclear' && (
        <small title={adviceOn(difference!)}>{changeText(difference!)}</small>
      )}
    </td>
  );
}

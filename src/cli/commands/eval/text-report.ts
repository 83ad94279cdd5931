import { totalText } from '../../../core/runs/evals/report/compare.ts';
import { COST_NOTE, totalCostText } from '../../../core/runs/evals/report/cost.ts';
import { INTERVAL_NOTE, intervalText } from '../../../core/runs/evals/report/rate.ts';
import { CAUSE_LABELS, distinctTrials, needsLook } from '../../../core/runs/evals/report/report.ts';
import { scoreOf, sidesOf, summaryOf } from '../../../core/runs/evals/report/report.ts';
import { warningOf, wasStopped } from '../../../core/runs/evals/report/report.ts';
import type { CaseResult, Row, Score, Trial } from '../../../core/runs/evals/report/report.ts';
import { columnName, comparisonOf, doubtsOf } from '../../../core/runs/evals/report/table.ts';
import type { Column, EvalTable } from '../../../core/runs/evals/report/table.ts';
import type { SuiteOptions } from '../../../core/runs/evals/run/run-evals.ts';
import { describeRealWrites } from '../../../core/calls/trace/real-writes.ts';
import { count } from '../../../core/base/text.ts';
import { colors, errorColors, plainLine } from '../../output.ts';
import { sideBySide } from './table-layout.ts';
import { tableLines } from './text-table.ts';

type Colors = typeof colors;

const INDENT = '    ';
const QUIET_MS = 3000;

/** A line for each case as it ends, and between its runs where they are slow. */
export function progressReporter(
  total: number,
  runs: number,
  write: (line: string) => void,
): Required<SuiteOptions>['onProgress'] {
  let lastLineAt = Date.now();
  return (result, index, isDone) => {
    const done = result.trials.length;
    if (!isDone && (done === 0 || Date.now() - lastLineAt < QUIET_MS)) return;
    lastLineAt = Date.now();
    const position = `${index + 1}`.padStart(`${total}`.length);
    const state = isDone
      ? headline(result, errorColors)
      : errorColors.dim(`${done} of ${runs} runs done`);
    write(`${errorColors.dim(`[${position}/${total}]`)} ${state}`);
  };
}

interface Layout {
  width: number;
  /** Leaves out the cases that simply passed, for a reader who has watched them do so. */
  isBrief?: boolean;
}

export function textReport(
  table: Pick<EvalTable, 'columns' | 'sharesStorage'>,
  layout: Layout,
): string {
  const { columns } = table;
  const doubts = doubtsOf(table).map((doubt) => colors.yellow(plainLine(doubt)));
  const [only] = columns.length === 1 ? columns : [];
  const lines = only
    ? [...caseLines(only, layout), '', ...doubts, ...closingLines(only)]
    : [
        ...columns.flatMap((column) => failureLines(column, layout)),
        ...tableLines(columns, layout.width),
        colors.dim(INTERVAL_NOTE),
        colors.dim(COST_NOTE),
        '',
        ...doubts,
        ...columns.flatMap((column) => verdictLines(column, columns)),
      ];
  const writes = describeRealWrites(columns.flatMap((column) => column.writes ?? []));
  return ['', ...writes.map(plainLine), '', ...lines]
    .filter((line, index, all) => line !== '' || all[index - 1] !== '')
    .join('\n');
}

function caseLines({ results }: Column, { width, isBrief }: Layout): string[] {
  return results.flatMap((result) => {
    const details = detailLines(result, width - INDENT.length).map((line) => INDENT + line);
    if (details.length > 0) return ['', headline(result, colors), ...details, ''];
    return isBrief ? [] : [headline(result, colors)];
  });
}

function closingLines({ results, wording }: Column): string[] {
  const hasRanges = results.some(({ trials }) => trials.length > 1);
  const notes = [
    wording && 'The model read the new wording in place of the page’s.',
    hasRanges && INTERVAL_NOTE,
    costSentence(results),
  ];
  return [
    ...notes.flatMap((note) => (note ? colors.dim(note) : [])),
    colors.bold(summaryOf(results)),
  ];
}

/** The table has the cases that simply passed. */
function failureLines(column: Column, { width }: Layout): string[] {
  const lines = caseLines(column, { width, isBrief: true });
  return lines.length > 0 ? [colors.bold(`With ${plainLine(columnName(column))}:`), ...lines] : [];
}

function verdictLines(column: Column, columns: readonly Column[]): string[] {
  const comparison = comparisonOf(column, columns);
  const details = [
    summaryOf(column.results),
    costSentence(column.results),
    comparison && `Against ${columnName(comparison.baseline)}. ${totalText(comparison.total)}`,
  ];
  return [
    colors.bold(plainLine(columnName(column))),
    ...details.flatMap((line) => (line ? INDENT + plainLine(line) : [])),
  ];
}

function costSentence(results: readonly CaseResult[]): string {
  const cost = totalCostText(results.flatMap(({ trials }) => trials));
  return cost && `${cost}.`;
}

function detailLines(result: CaseResult, width: number): string[] {
  const runs = count(result.trials.length, 'run');
  return distinctTrials(result)
    .filter(({ trial }) => needsLook(trial))
    .flatMap(({ trial, amount }) => [
      ...(result.trials.length > 1 ? [colors.dim(`In ${amount} of ${runs}:`)] : []),
      ...trialLines(trial, width),
    ]);
}

function headline(result: CaseResult, paint: Colors): string {
  const score = scoreOf(result);
  const { cause, passes, scored } = score;
  const hasRate = result.trials.length > 1 && scored > 0;
  const notes = [
    hasRate && `${passes}/${scored} runs passed`,
    cause !== undefined && cause !== 'wrong' && CAUSE_LABELS[cause],
    wasStopped(result) && 'cut short',
  ].filter(Boolean);
  const note = notes.length > 0 ? paint.dim(` (${notes.join(', ')})`) : '';
  const range = hasRate ? paint.dim(` [${intervalText(score)}]`) : '';
  return `${markOf(score, paint)} ${plainLine(result.name)}${note}${range}`;
}

function markOf({ status, cause }: Score, paint: Colors): string {
  if (status === 'passed') return paint.green('pass ');
  if (status === 'skipped') return paint.dim('skip ');
  return cause === 'wrong' ? paint.red('FAIL ') : paint.yellow('ERROR');
}

function trialLines({ status, message, rows, answer }: Trial, width: number): string[] {
  const column = Math.max(20, Math.min(60, Math.floor((width - 5) / 2)));
  const heading = sideBySide('Expected', 'Actual', column).map((line) => colors.dim(`  ${line}`));
  const table =
    rows.length > 0 ? [...heading, ...rows.flatMap((row) => rowLines(row, column))] : [];
  return [
    ...(message ? [plainLine(message)] : []),
    ...(status === 'passed' ? rows.flatMap(warningLines) : table),
    ...(answer && status === 'failed' ? [colors.dim(`The model said: ${plainLine(answer)}`)] : []),
  ];
}

function rowLines(row: Row, column: number): string[] {
  const { faults } = row;
  const [left, right] = sidesOf(row).map(plainLine);
  const mark =
    faults.length > 0 ? colors.red('✗') : warningOf(row) ? colors.yellow('!') : colors.green('✓');
  return [
    ...sideBySide(left!, right!, column).map((line, index) => `${index ? ' ' : mark} ${line}`),
    ...faults.map((fault) => colors.red(`  ${plainLine(fault)}`)),
    ...warningLines(row).map((line) => `  ${line}`),
  ];
}

function warningLines(row: Row): string[] {
  const warning = warningOf(row);
  return warning ? [colors.yellow(plainLine(warning))] : [];
}

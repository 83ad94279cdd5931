import {
  callText,
  CAUSE_LABELS,
  cutShortOf,
  distinctTrials,
} from '../../../core/evals/report/report.ts';
import {
  gapsIn,
  scoreOf,
  summaryOf,
  warningOf,
  wasStopped,
} from '../../../core/evals/report/report.ts';
import type { CaseResult, Row, Score, Trial } from '../../../core/evals/report/report.ts';
import type { SuiteOptions } from '../../../core/evals/run/run-evals.ts';
import { count } from '../../../core/wording.ts';
import { colors, errorColors, plainLine, report } from '../../output.ts';
import { sideBySide } from './columns.ts';

type Colors = typeof colors;

const INDENT = '    ';
const QUIET_MS = 3000;

/** A line for each case as it ends, and between its runs where they are slow. */
export function progressReporter(
  total: number,
  runs: number,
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
    report(`${errorColors.dim(`[${position}/${total}]`)} ${state}`);
  };
}

interface Layout {
  width: number;
  /** Leaves out the cases that simply passed, for a reader who has watched them do so. */
  isBrief?: boolean;
}

export function textReport(results: readonly CaseResult[], { width, isBrief }: Layout): string {
  const lines = results.flatMap((result) => {
    const details = detailLines(result, width - INDENT.length).map((line) => INDENT + line);
    if (details.length > 0) return ['', headline(result, colors), ...details, ''];
    return isBrief ? [] : [headline(result, colors)];
  });
  const doubts = [...gapsIn(results).map(({ message }) => `gap: ${message}`), cutShortOf(results)];
  const warnings = doubts.flatMap((doubt) => (doubt ? colors.yellow(plainLine(doubt)) : []));
  return ['', ...lines, '', ...warnings, colors.bold(summaryOf(results))]
    .filter((line, index, all) => line !== '' || all[index - 1] !== '')
    .join('\n');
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

function needsLook({ status, rows }: Trial): boolean {
  return status !== 'passed' || rows.some((row) => warningOf(row) !== undefined);
}

function headline(result: CaseResult, paint: Colors): string {
  const score = scoreOf(result);
  const { cause, passes, scored } = score;
  const notes = [
    result.trials.length > 1 && scored > 0 && `${passes}/${scored} runs passed`,
    cause !== undefined && cause !== 'wrong' && CAUSE_LABELS[cause],
    wasStopped(result) && 'cut short',
  ].filter(Boolean);
  const note = notes.length > 0 ? paint.dim(` (${notes.join(', ')})`) : '';
  return `${markOf(score, paint)} ${plainLine(result.name)}${note}`;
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
  const { expected, actual, faults } = row;
  const showsResult = expected?.result !== undefined;
  const [left, right] = [expected, actual].map((call) =>
    call ? plainLine(callText(call) + (showsResult ? ` → ${call.result}` : '')) : '(no call)',
  );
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

import { junitXml } from '../../report/junit-xml.ts';
import { callText, CAUSE_LABELS, scoreOf, totalsOf, warningsOf, wasStopped } from './report.ts';
import type { CaseResult, Row, Trial } from './report.ts';
import { columnName, SHARED_STORAGE, type EvalTable } from './table.ts';

/**
 * One test for each case. A wrong answer is a `failure`. A case that could not be judged is an
 * `error`, and so is one that was cut short, since CI shows `skipped` as green.
 * Each column is a suite.
 */
export function junitOfTable(table: Pick<EvalTable, 'file' | 'columns' | 'sharesStorage'>): string {
  const { file, columns, sharesStorage } = table;
  const testsuite = columns.map((column) => {
    const { results, wording, gaps = [] } = column;
    const name = columns.length > 1 || wording ? `${file} (${columnName(column)})` : file;
    const testcase = results.map((result) => ({
      '@name': result.name,
      '@classname': name,
      '@time': seconds(result.trials),
      ...verdictOf(result),
      'system-out': warningsOf(result).join('\n') || undefined,
    }));
    const notes = [
      ...gaps.map(({ message }) => message),
      ...(sharesStorage ? [SHARED_STORAGE] : []),
    ];
    return { ...countsOf(results, name), testcase, 'system-out': notes.join('\n') || undefined };
  });
  const all = columns.flatMap(({ results }) => results);
  return junitXml(countsOf(all, file), testsuite);
}

function countsOf(results: readonly CaseResult[], name: string): object {
  const { failed, errors, skipped } = totalsOf(results);
  const stopped = results.filter((result) => wasStopped(result) && !scoreOf(result).cause).length;
  return {
    '@name': name,
    '@tests': results.length,
    '@failures': failed - errors,
    '@errors': errors + stopped,
    '@skipped': skipped - stopped,
    '@time': seconds(results.flatMap(({ trials }) => trials)),
  };
}

function verdictOf(result: CaseResult): object {
  const { status, cause, passes, scored } = scoreOf(result);
  if (status === 'passed') return {};
  const { message = cause ? CAUSE_LABELS[cause] : status, rows } = result.trials.find(
    (trial) => trial.cause === cause && trial.status === status,
  )!;
  if (!cause && !wasStopped(result)) return { skipped: { '@message': message } };
  const reason = (cause === 'wrong' && rows.flatMap(({ faults }) => faults)[0]) || message;
  const rate = scored > 1 ? ` (${passes} of ${scored} runs passed)` : '';
  const details = result.trials.flatMap((trial, index) =>
    trial.cause || trial.stopped
      ? [`Run ${index + 1}`, trial.message ?? [], ...trial.rows.map(linesOf)].flat()
      : [],
  );
  const element = {
    '@message': `${reason}${rate}`,
    '@type': cause ?? 'stopped',
    '#text': details.join('\n'),
  };
  return { [cause === 'wrong' ? 'failure' : 'error']: element };
}

function linesOf({ expected, actual, faults }: Row): string[] {
  return [
    `  expected: ${expected ? callText(expected) : 'no call'}`,
    `  actual:   ${actual ? callText(actual) : 'no call'}`,
    ...faults.map((fault) => `    ${fault}`),
  ];
}

function seconds(trials: Trial[]): string {
  return (trials.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000).toFixed(3);
}

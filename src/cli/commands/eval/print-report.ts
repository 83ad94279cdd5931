import { htmlReport } from '../../../core/evals/report/html/report.ts';
import { jsonOfTable } from '../../../core/evals/report/json-report.ts';
import { junitOfTable } from '../../../core/evals/report/junit-report.ts';
import { cutShortOf, totalsOf } from '../../../core/evals/report/report.ts';
import { gapsOfColumns, type EvalTable } from '../../../core/evals/report/table.ts';
import { print, printJson } from '../../output.ts';
import { reportWrites } from '../../real-writes.ts';
import type { EvalFlags } from './flags.ts';
import { textReport } from './text-report.ts';

/** Prints the report, and sets the exit status. */
export function printReport(table: EvalTable, flags: EvalFlags): void {
  const { format, failOnGaps, models, compare } = flags;
  const layout = { width: process.stdout.columns || 100, isBrief: process.stdout.isTTY };
  if (format === 'json') printJson(jsonOfTable(table, Boolean(models ?? compare)));
  else if (format === 'junit') print(junitOfTable(table));
  else if (format === 'html') print(htmlReport(table));
  else print(textReport(table, layout));
  if (format === 'junit' || format === 'html') {
    reportWrites(table.columns.flatMap(({ writes = [] }) => writes));
  }

  const results = table.columns.flatMap((column) => column.results);
  const hasFailed = totalsOf(results).failed > 0 || cutShortOf(results) !== undefined;
  if (hasFailed || (failOnGaps && gapsOfColumns(table.columns).length > 0)) process.exitCode ||= 1;
}

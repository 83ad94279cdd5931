import { htmlReport } from '../../../core/runs/evals/report/html/report.ts';
import { jsonOfTable } from '../../../core/runs/evals/report/json-report.ts';
import { junitOfTable } from '../../../core/runs/evals/report/junit-report.ts';
import type { EvalReport } from '../../../node/project/evals/eval-run.ts';
import { print, printJson } from '../../output.ts';
import { conclude } from '../../project.ts';
import { reportWrites } from '../../real-writes.ts';
import type { EvalFlags } from './flags.ts';
import { textReport } from './text-report.ts';

/** Prints the report, and sets the exit status. */
export function printReport(table: EvalReport, flags: EvalFlags): void {
  const { format, models, compare } = flags;
  const layout = { width: process.stdout.columns || 100, isBrief: process.stdout.isTTY };
  if (format === 'json') printJson(jsonOfTable(table, Boolean(models ?? compare)));
  else if (format === 'junit') print(junitOfTable(table));
  else if (format === 'html') print(htmlReport(table));
  else print(textReport(table, layout));
  if (format === 'junit' || format === 'html') {
    reportWrites(table.columns.flatMap(({ writes = [] }) => writes));
  }
  conclude(table.verdict);
}

import { jsonOfTable } from '../../../core/runs/evals/report/json-report.ts';
import { junitOfTable } from '../../../core/runs/evals/report/junit-report.ts';
import { evalReport, type CaseOrigin } from '../../../core/runs/export/eval-report.ts';
import type { EvalReport } from '../../../node/project/evals/eval-run.ts';
import { print, printJson } from '../../output.ts';
import { printReport } from '../../print-report.ts';
import type { EvalFlags } from './flags.ts';
import { textReport } from './text-report.ts';

/** Prints the report, and sets the exit status. Its own three formats are printed before it returns. */
export function printEvals(
  table: EvalReport,
  flags: EvalFlags,
  originOf: CaseOrigin,
): Promise<void> {
  const { format, models, compare } = flags;
  const layout = { width: process.stdout.columns || 100, isBrief: process.stdout.isTTY };
  return printReport(evalReport(table, originOf), format, {
    json: () => printJson(jsonOfTable(table, Boolean(models ?? compare))),
    junit: () => print(junitOfTable(table)),
    text: () => print(textReport(table, layout)),
  });
}

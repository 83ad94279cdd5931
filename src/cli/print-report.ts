import type { Report } from '../core/runs/report/report.ts';
import type { Format } from './options.ts';
import { colors, print, printJson } from './output.ts';
import { conclude } from './project.ts';
import { reportWrites } from './real-writes.ts';

// Each loads on demand, since most runs need only the text.
const PRINTERS = {
  text: async (report: Report) =>
    print((await import('../core/runs/report/text.ts')).toText(report, colors)),
  sarif: async (report: Report) =>
    printJson(await (await import('../node/reports/sarif.ts')).toSarif(report)),
  junit: async (report: Report) =>
    print((await import('../core/runs/report/junit.ts')).toJunit(report)),
};

/** Prints a report, and sets the exit status. `own` has the formats that differ from command to command. */
export async function printReport(
  report: Report,
  format: Format,
  own: Partial<Record<Format, () => void>> & { json: () => void },
): Promise<void> {
  conclude(report.verdict, ...report.targets.map(({ failure }) => failure));
  if (!report.targets.some(({ kind }) => kind)) return;
  if (format === 'json' || own[format]) own[format]!();
  else await PRINTERS[format](report);
  if (format === 'sarif' || format === 'junit') reportWrites(report.writes);
}

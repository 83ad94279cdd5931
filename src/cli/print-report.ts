import type { FullReport } from '../core/runs/export/full-report.ts';
import { commandMasker } from './masker.ts';
import type { Format } from './options.ts';
import { colors, print, printCommands, printJson, printWhole } from './output.ts';
import { conclude } from './project.ts';
import { reportWrites } from './real-writes.ts';

// Each loads on demand, since most runs need only the text.
const PRINTERS = {
  text: async (report: FullReport) =>
    print((await import('../core/runs/report/text.ts')).toText(report, colors)),
  sarif: async (report: FullReport) =>
    printJson(await (await import('../node/reports/sarif.ts')).toSarif(report)),
  junit: async (report: FullReport) =>
    print((await import('../core/runs/report/junit.ts')).toJunit(report)),
  markdown: async (report: FullReport) =>
    print((await import('../core/runs/export/markdown.ts')).toMarkdown(report)),
  async github(report: FullReport) {
    printCommands(await (await import('../node/reports/github.ts')).toAnnotations(report));
    print((await import('../core/runs/report/text.ts')).summaryOf(report));
  },
  html: async (report: FullReport) =>
    printWhole((await import('../core/runs/export/html.ts')).toHtml(report, commandMasker)),
};

/** These are meant for a file, so the real writes are also listed on the terminal. */
const FOR_FILES: Format[] = ['sarif', 'junit', 'markdown', 'html', 'github'];

/** Prints a report, and sets the exit status. `own` has the formats that differ from command to command. */
export async function printReport(
  report: FullReport,
  format: Format,
  own: Partial<Record<Format, () => void>> & { json: () => void },
): Promise<void> {
  conclude(report.verdict, ...report.targets.map(({ failure }) => failure));
  if (!report.targets.some(({ kind }) => kind)) return;
  if (format === 'json' || own[format]) own[format]!();
  else await PRINTERS[format](report);
  if (FOR_FILES.includes(format)) reportWrites(report.writes);
}

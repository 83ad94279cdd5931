import { messageOf } from '../../../core/base/errors.ts';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { fileText } from '../../../core/secrets/file-text.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import { loadMasker } from '../secrets/masker.ts';

interface ReportFormat {
  label: string;
  type: string;
  write(report: FullReport, masker: Masker): Promise<Masked>;
}

/** By the ending of their files. Each loads on demand. */
export const REPORT_FORMATS = {
  html: {
    label: 'HTML, to read',
    type: 'text/html',
    write: async (report, masker) =>
      (await import('../../../core/runs/export/html.ts')).toHtml(report, masker),
  },
  json: {
    label: 'JSON, for a panel',
    type: 'application/json',
    write: async (report, masker) =>
      fileText(
        masker,
        (await import('../../../core/runs/export/full-report.ts')).toReportFile(report),
      ),
  },
  md: {
    label: 'Markdown',
    type: 'text/markdown',
    write: async (report, masker) =>
      masker.output((await import('../../../core/runs/export/markdown.ts')).toMarkdown(report)),
  },
} satisfies Record<string, ReportFormat>;

export type Ending = keyof typeof REPORT_FORMATS;

/** Downloads a report, or says why it could not. */
export async function saveReport(
  panel: Panel,
  name: string,
  report: FullReport | Promise<FullReport>,
  ending: Ending,
): Promise<void> {
  const format = REPORT_FORMATS[ending];
  try {
    saveFile(
      `${name}.${ending}`,
      [await format.write(await report, await loadMasker(panel))],
      format.type,
    );
  } catch (error) {
    panel.alert.setState(`The report was not saved: ${messageOf(error)}`);
  }
}

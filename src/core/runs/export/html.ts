import template from 'virtual:report-template';
import { asWritten, type Masked } from '../../secrets/masked.ts';
import type { Masker } from '../../secrets/masker.ts';
import { toReportFile, type FullReport } from './full-report.ts';
import { jsonEscape } from '../../base/text.ts';

/** Both are also in scripts/report-template-plugin.ts. */
const [DATA, WITHOUT_SCRIPTS] = ['{{data}}', '{{summary}}'];

/** One file that loads nothing. Only its data is masked, since its script must keep its hash. */
export function toHtml(report: FullReport, masker: Masker): Masked {
  const file = toReportFile(report);
  // In JSON these can only be inside a string, where an escape means the same.
  const data = masker
    .output(JSON.stringify(file))
    .replace(/[<>&\p{Cc}\p{Bidi_Control}]/gu, jsonEscape);
  const summary = masker
    .output(`${file.verdict === 'pass' ? 'Passed' : 'Failed'}. ${file.summary}`)
    .replace(/[<>&{]/g, (char) => `&#x${char.charCodeAt(0).toString(16)};`);
  const [head, tail] = template.split(DATA) as [string, string];
  return asWritten(head.replace(WITHOUT_SCRIPTS, () => summary) + data + tail);
}

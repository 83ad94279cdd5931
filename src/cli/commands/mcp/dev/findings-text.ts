import { SEVERITIES, type Finding } from '../../../../core/runs/report/finding.ts';
import { describeCounts } from '../../../../core/runs/report/summary.ts';
import type { Gap } from '../../../../core/tools/gaps.ts';
import { placeText } from '../../../../core/tools/source-place.ts';
import { fitting, indented, line } from './text.ts';

const GAP_CHARS = 1500;
const FINDING_CHARS = 6000;
const EVIDENCE_LINES = 4;

/** The findings of `lint` or `check`, the worst first. A rule's advice comes with its first finding. */
export function findingLines(
  findings: (Finding & { fix: string })[],
  gaps: Gap[],
  extent: string,
): string[] {
  const advised = new Set<string>();
  const entries = findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map((finding) => {
      const { severity, rule, tool, message, location, fix } = finding;
      const subject = [tool, finding.path].filter(Boolean).join(' ');
      const details = [
        ...(finding.evidence?.slice(0, EVIDENCE_LINES) ?? []),
        ...(finding.args ? [`Input: ${JSON.stringify(finding.args)}`] : []),
        ...(location ? [`Source: ${placeText(location)}`] : []),
        ...(advised.has(rule) ? [] : [`Fix: ${fix}`]),
      ];
      advised.add(rule);
      const heading = `${severity} ${rule}${subject && ` in ${subject}`}: ${message}`;
      return [line(heading), ...indented(details)].join('\n');
    });
  const missing = gaps.map(({ message }) => `Not checked: ${line(message)}`);
  return [
    `${describeCounts(findings)} in ${extent}.`,
    ...fitting(entries, 'finding', FINDING_CHARS),
    ...fitting(missing, 'gap', GAP_CHARS),
  ];
}

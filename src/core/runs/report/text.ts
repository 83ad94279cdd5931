import { plainLine, type Colors } from '../../base/plain.ts';
import { count } from '../../base/text.ts';
import { describeRealWrites } from '../../calls/trace/real-writes.ts';
import { placeText } from '../../tools/source-place.ts';
import {
  describeRoles,
  describeRoutes,
  detailsOf,
  findingsIn,
  rulesAtWork,
  type Report,
  type TargetReport,
} from './report.ts';
import { byTool, describeCounts } from './summary.ts';

const TONES = { error: 'red', warning: 'yellow', info: 'blue', gap: 'yellow' } as const;

/** Puts a line under the message of a labelled one. */
const INDENT = ' '.repeat(13);

export function toText(report: Report, colors: Colors): string {
  const [heading, ...writes] = describeRealWrites(report.writes).map(plainLine);
  const advice = rulesAtWork(report).map(({ id, fix }) => `  ${colors.bold(id)}: ${fix}`);
  const sections = [
    ...report.targets
      .filter(({ kind, findings, gaps }) => kind && findings.length + gaps.length > 0)
      .map((target) => targetLines(target, colors)),
    heading ? [colors.bold(heading), ...writes] : [],
    advice.length > 0 ? [colors.underline('How to fix'), ...advice] : [],
    [colors.bold(summaryOf(report))],
  ];
  return sections.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

/** "1 error in 3 tools. Not everything was checked: 2 gaps." */
export function summaryOf(report: Report): string {
  const opened = report.targets.filter(({ kind }) => kind);
  const gaps = opened.flatMap((target) => target.gaps).length;
  const unopened = report.targets.length - opened.length;
  const sentences = [
    `${describeCounts(findingsIn(report))} in ${report.extent}.`,
    gaps > 0 && `Not everything was checked: ${count(gaps, 'gap')}.`,
    unopened > 0 && `${count(unopened, 'target')} could not be checked.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function targetLines(target: TargetReport, colors: Colors): string[] {
  const { spec, kind, findings, gaps, advice = [], routeCount } = target;
  const labelled = (label: keyof typeof TONES, message: string): string =>
    `    ${colors[TONES[label]](label.padEnd(7))}  ${plainLine(message)}`;
  const aside = (line: string): string => INDENT + colors.dim(plainLine(line));
  const origins = new Set(findings.map(({ origin }) => origin).filter(Boolean));
  const lines = [colors.underline(plainLine(spec))];
  for (const [tool = `(the ${routeCount ? 'app' : kind})`, group] of byTool(findings)) {
    lines.push(`  ${colors.bold(plainLine(tool))}`);
    for (const finding of group) {
      const { severity, message, rule, path, origin, routes, location } = finding;
      const where = [
        rule,
        path,
        origins.size > 1 && origin,
        location && placeText(location),
        routes && describeRoutes(routes, routeCount),
        describeRoles(finding),
      ];
      lines.push(
        labelled(severity, message),
        ...detailsOf(finding).map((line) => INDENT + plainLine(line)),
        aside(where.filter(Boolean).join('  ')),
      );
    }
  }
  if (gaps.length > 0) lines.push(`  ${colors.bold('(not checked)')}`);
  return [...lines, ...gaps.map(({ message }) => labelled('gap', message)), ...advice.map(aside)];
}

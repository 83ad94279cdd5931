import { describeExtent } from '../../core/runs/check/report.ts';
import { byTool, describeCounts } from '../../core/runs/lint/summary.ts';
import { placeText } from '../../core/tools/source-place.ts';
import { describeRealWrites } from '../../core/calls/trace/real-writes.ts';
import { clip, count } from '../../core/base/text.ts';
import type { CheckFinding, CheckResult } from '../types.ts';
import { adviceSection, INDENT, labelled } from './findings-text.ts';
import { plainLine, type Colors } from './plain.ts';

/** The line that repeats the call has all of it. */
const LONGEST_INPUT = 300;

export function toCheckText(result: CheckResult, colors: Colors): string {
  const { findings, gaps } = result;
  const sections = [...byTool(findings)].map(([tool, group]) => [
    `  ${colors.bold(plainLine(tool!))}`,
    ...group.flatMap((finding) => linesOf(finding, colors)),
  ]);
  if (gaps.length > 0) {
    const lines = gaps.map(({ message }) => labelled('gap', message, colors));
    sections.push([`  ${colors.bold('(not checked)')}`, ...lines]);
  }
  const [heading, ...writes] = describeRealWrites(result.writes).map(plainLine);
  if (heading) sections.push([colors.bold(heading), ...writes]);
  const fixes = findings.map(({ rule: id, fix }) => ({ id, fix }));
  const summary = `${describeCounts(findings)} in ${describeExtent(result)}.`;
  const missing =
    gaps.length > 0 ? ` Not everything was checked: ${count(gaps.length, 'gap')}.` : '';
  return [
    ...sections.map((lines) => lines.join('\n')),
    ...(fixes.length > 0 ? [adviceSection(fixes, colors)] : []),
    colors.bold(summary + missing),
  ].join('\n\n');
}

/** What shows a finding, and how to see it again. */
export function detailsOf({ evidence, args, repeat }: CheckFinding): string[] {
  const input = clip(JSON.stringify(args), LONGEST_INPUT);
  const lines = [...evidence.map((line) => `- ${line}`), `Input:  ${input}`, `Repeat: ${repeat}`];
  return lines.map(plainLine);
}

function linesOf(finding: CheckFinding, colors: Colors): string[] {
  const { severity, message, rule, location } = finding;
  const where = plainLine(location ? `${rule}  ${placeText(location)}` : rule);
  return [
    labelled(severity, message, colors),
    ...[...detailsOf(finding), colors.dim(where)].map((line) => INDENT + line),
  ];
}

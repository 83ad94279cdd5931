import { ruleOf } from '../../core/runs/lint/all-rules.ts';
import { byTool, describeCounts } from '../../core/runs/lint/summary.ts';
import { placeText } from '../../core/tools/source-place.ts';
import { shortList } from '../../core/secrets/quote.ts';
import { count } from '../../core/base/text.ts';
import { adviceSection, INDENT, labelled } from './findings-text.ts';
import type { TargetResult } from './lint-result.ts';
import { plainLine, type Colors } from './plain.ts';

export function toText(results: TargetResult[], colors: Colors): string {
  const opened = results.filter(({ kind }) => kind);
  const findings = opened.flatMap((result) => result.findings);
  const tools = opened.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const gaps = opened.flatMap((result) => result.gaps).length;
  const routes = opened.reduce((sum, { routeCount = 0 }) => sum + routeCount, 0);
  const unopened = results.length - opened.length;
  const summary = [
    `${describeCounts(findings)} in ${count(tools, 'tool')}${routes > 0 ? ` on ${count(routes, 'route')}` : ''}.`,
    gaps > 0 && `Not everything was checked: ${count(gaps, 'gap')}.`,
    unopened > 0 && `${count(unopened, 'target')} could not be checked.`,
  ];
  return [
    ...opened
      .filter((each) => each.findings.length + each.gaps.length > 0)
      .map((each) => targetSection(each, colors)),
    ...(findings.length > 0 ? [adviceSection(findings.map(ruleOf), colors)] : []),
    colors.bold(summary.filter(Boolean).join(' ')),
  ].join('\n\n');
}

function targetSection(
  { spec, kind, findings, gaps, advice = [], routeCount }: TargetResult,
  colors: Colors,
): string {
  const origins = new Set(findings.map(({ origin }) => origin).filter(Boolean));
  const lines = [colors.underline(plainLine(spec))];
  for (const [tool, group] of byTool(findings)) {
    lines.push(
      `  ${colors.bold(tool === undefined ? `(the ${routeCount ? 'app' : kind})` : plainLine(tool))}`,
    );
    for (const { severity, message, rule, path, origin, routes, location } of group) {
      const place = routes && describeRoutes(routes, routeCount);
      const source = location && placeText(location);
      const where = [rule, path, origins.size > 1 && origin, source, place]
        .filter(Boolean)
        .join('  ');
      lines.push(labelled(severity, message, colors), INDENT + colors.dim(plainLine(where)));
    }
  }
  if (gaps.length > 0) lines.push(`  ${colors.bold('(not checked)')}`);
  for (const { message } of gaps) lines.push(labelled('gap', message, colors));
  for (const line of advice) lines.push(INDENT + colors.dim(plainLine(line)));
  return lines.join('\n');
}

export function describeRoutes(routes: string[], routeCount = 0): string {
  const isEverywhere = routeCount > 1 && routes.length === routeCount;
  return `on ${isEverywhere ? 'every route' : shortList(routes)}`;
}

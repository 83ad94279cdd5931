import { groupBy } from '../../base/group-by.ts';
import { namesOf } from '../contract/contract.ts';
import { isExcludedTool } from '../exclude.ts';
import { distinctGaps, type Gap } from '../../tools/gaps.ts';
import { routeKey, routeLabel, type Route } from '../../tools/route.ts';
import type { FilePlace } from '../../tools/source-place.ts';
import type { RoutePart, ToolsFile } from '../../tools/tools-file.ts';
import { audit, type Audit, type AuditFinding, type Linter, type Snapshot } from './audit.ts';
import { reportAppChanges } from './drift/app-changes.ts';
import { collectReports } from './lint-page.ts';
import type { Grading } from './rule.ts';
import { contractDrift } from './rules/contract-drift.ts';
import { forbiddenTool } from './rules/forbidden-tool.ts';
import { noTools } from './rules/no-tools.ts';

/** What was read of one route. It has no snapshot and no part if the route was not reached. */
export interface RouteReading {
  route: Route;
  snapshot?: Snapshot;
  part?: RoutePart;
  gaps: Gap[];
  /** Where the tool of a finding is registered in the app's own source. */
  locate?: (finding: AuditFinding) => FilePlace | undefined;
}

/** The reading of a route that was reached. */
export interface ReadRoute extends RouteReading {
  snapshot: Snapshot;
  part: RoutePart;
}

/** Lints every route of an app. What is found on several routes is reported once. */
export async function auditApp(
  readings: readonly RouteReading[],
  grading: Grading,
  linter: Linter,
  baseline?: ToolsFile,
  mustNot: readonly string[] = [],
): Promise<Audit> {
  // A route may well have no tools, so the rule applies only if the whole app has none.
  const isEmpty = readings.every(({ part }) => part?.tools.length === 0);
  const rules = { ...grading.rules, ...(!isEmpty && { [noTools.id]: 'off' as const }) };
  const findings: AuditFinding[] = [];
  const gaps: Gap[] = [];
  for (const { route, snapshot, gaps: unread, locate } of readings) {
    const result = snapshot && (await audit(snapshot, { ...grading, rules }, linter));
    const routes = [routeLabel(route)];
    for (const finding of result?.findings ?? []) {
      findings.push({ ...finding, routes, location: locate?.(finding) });
    }
    gaps.push(...(result?.gaps ?? unread));
  }
  const drift = collectReports([contractDrift], grading, (_, report, reportGap) => {
    if (baseline) reportAppChanges(baseline, readings, report, reportGap);
  });
  for (const { route, part, locate } of readings) {
    const forbidden = collectReports([forbiddenTool], grading, (_, report) => {
      for (const tool of namesOf(part?.tools ?? []).filter((name) =>
        isExcludedTool(name, mustNot),
      )) {
        report({
          tool,
          message: 'It is offered to a role that must not have it.',
          routes: [routeLabel(route)],
        });
      }
    });
    findings.push(
      ...forbidden.findings.map((finding) => ({ ...finding, location: locate?.(finding) })),
    );
  }
  return {
    findings: merged([...findings, ...drift.findings]),
    gaps: distinctGaps([...gaps, ...drift.gaps]),
  };
}

function merged(findings: AuditFinding[]): AuditFinding[] {
  const alike = groupBy(findings, ({ rule, severity, tool, path, origin, message }) =>
    JSON.stringify([rule, severity, tool, path, origin, message]),
  );
  return [...alike.values()].map((group) => {
    const routes = [...new Set(group.flatMap((finding) => finding.routes ?? []))];
    return { ...group[0]!, routes: routes.length > 0 ? routes : undefined };
  });
}

/**
 * Many apps show their sign-in form in place of a page, with no redirect. A route that has lost
 * tools and begun to offer a sign-in therefore counts as not read.
 */
export function withoutSignedOut(
  readings: readonly RouteReading[],
  baseline: ToolsFile | undefined,
): RouteReading[] {
  const saved = new Map(baseline?.routes?.map((part) => [routeKey(part), part]));
  return readings.map((reading) => {
    const { route, part } = reading;
    const before = saved.get(routeKey(route));
    if (!before || before.offersSignIn || !part?.offersSignIn) return reading;
    const names = new Set(namesOf(part.tools));
    if (before.tools.every(({ name }) => names.has(name))) return reading;
    const message =
      `The route ${routeLabel(route)} was not read. It has lost tools and now offers to sign in, ` +
      'so the login is probably missing or has expired.';
    return { route, gaps: [{ message }] };
  });
}

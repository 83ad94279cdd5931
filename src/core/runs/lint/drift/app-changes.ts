import { groupBy } from '../../../base/group-by.ts';
import type { Gap } from '../../../tools/gaps.ts';
import { routeKey, routeLabel, type Route } from '../../../tools/route.ts';
import type { FileTool, RoutePart, ToolsFile } from '../../../tools/tools-file.ts';
import type { ReportGap, ReportOnPage } from '../rule.ts';
import { shortList } from '../../../secrets/quote.ts';
import { ListChanges } from './list-changes.ts';
import { newToolChange } from './tool-changes.ts';

interface Reading {
  route: Route;
  part?: RoutePart;
  gaps: Gap[];
}

/** What one route has under one name. */
interface Place {
  key: string;
  label: string;
  tools: FileTool[];
}

/** Compares each route with its own part of a contract, and follows a tool that moved. */
export function reportAppChanges(
  baseline: ToolsFile,
  readings: readonly Reading[],
  report: ReportOnPage,
  reportGap: ReportGap,
): void {
  const changes = new ListChanges(baseline, report, reportGap);
  const parts = readings.flatMap(({ part }) => part ?? []);
  const whole = readings.filter(({ gaps }) => gaps.length === 0);
  const keysOf = (routes: readonly Route[]): Set<string> => new Set(routes.map(routeKey));
  const [savedKeys, readKeys] = [keysOf(baseline.routes ?? []), keysOf(parts)];
  const coveredKeys = keysOf(readings.map(({ route }) => route));
  const removal =
    whole.length === readings.length
      ? 'was removed.'
      : 'was removed, or is in a part of the app that was not read.';
  // Nothing is known of a route that was not reached, and its gap says so.
  const isUnknown = (key: string): boolean => coveredKeys.has(key) && !readKeys.has(key);
  const labels = (places: Place[]): string[] => places.map(({ label }) => label);

  function compareTool(tool: string, before: Place[], after: Place[]): void {
    const [savedAt, nowAt] = [before, after].map((each) => new Map(each.map((p) => [p.key, p])));
    const lost = before.filter(({ key }) => !nowAt!.has(key) && !isUnknown(key));
    const gained = after.filter(({ key }) => !savedAt!.has(key));
    const say = (message: string, places: Place[], harmless?: boolean): void => {
      if (places.length > 0) report({ tool, message, routes: labels(places), harmless });
    };
    if (before.length === 0) {
      const change = newToolChange(after.flatMap(({ tools }) => tools));
      return report({ tool, routes: labels(after), ...change });
    }
    if (after.length === 0) return say(`The tool ${removal}`, lost);

    // A route that is new, or no longer covered, is reported once and not for each of its tools.
    const isKept = gained.length < after.length;
    const left = isKept ? lost.filter(({ key }) => coveredKeys.has(key)) : lost;
    const origin = gained.length > 0 ? left[0] : undefined;
    for (const { key, label, tools } of after) {
      const earlier = savedAt!.get(key) ?? origin;
      if (earlier) changes.tools(earlier.tools, tools, removal, [label]);
    }
    const hasMoved = origin !== undefined && (!isKept || gained.some((p) => savedKeys.has(p.key)));
    if (hasMoved) return say(`The tool moved from ${shortList(labels(left))}.`, gained, true);
    say(`The tool is no longer here. It is still on ${shortList(labels(after))}.`, left);
    const onOldRoutes = gained.filter(({ key }) => savedKeys.has(key));
    say('The tool is now here as well.', onOldRoutes, true);
  }

  const now = placesByName(parts);
  if (baseline.routes) {
    const saved = placesByName(baseline.routes);
    for (const name of new Set([...saved.keys(), ...now.keys()])) {
      compareTool(name, saved.get(name) ?? [], now.get(name) ?? []);
    }
    const note = (message: string, routes: readonly Route[], known: Set<string>): void => {
      const others = routes.filter((route) => !known.has(routeKey(route))).map(routeLabel);
      if (others.length > 0) report({ message, routes: others, harmless: true });
    };
    note('The route is new.', parts, savedKeys);
    note(
      'The route is in the contract, but no longer in the config.',
      baseline.routes,
      coveredKeys,
    );
  } else {
    // The contract of a single page does not say which route it is.
    const saved = groupBy(baseline.tools, ({ name }) => name);
    for (const name of new Set([...saved.keys(), ...now.keys()])) {
      const [first] = now.get(name) ?? [];
      changes.tools(saved.get(name) ?? [], first?.tools ?? [], removal, first && [first.label]);
    }
  }

  if (baseline.actions) {
    const unknown = baseline.routes?.filter((route) => isUnknown(routeKey(route))) ?? [];
    const actions = [...parts, ...unknown].flatMap((part) => part.actions);
    changes.actions(baseline.actions, actions, removal);
  }
  changes.end();
}

function placesByName(parts: readonly RoutePart[]): Map<string, Place[]> {
  const places = parts.flatMap((part) => {
    const [key, label] = [routeKey(part), routeLabel(part)];
    const named = groupBy(part.tools, ({ name }) => name).values();
    return Array.from(named, (tools) => ({ key, label, tools }));
  });
  return groupBy(places, ({ tools }) => tools[0]!.name);
}

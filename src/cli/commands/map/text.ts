import { namesOf } from '../../../core/runs/contract/contract.ts';
import { groupBy } from '../../../core/base/group-by.ts';
import type { AppMap, Way } from '../../../core/runs/map/map-app.ts';
import { effectLabel } from '../../../core/tools/effect.ts';
import { routeLabel } from '../../../core/tools/route.ts';
import type { FileTool, RoutePart } from '../../../core/tools/tools-file.ts';
import { describeRealWrites, type RealWrite } from '../../../core/calls/trace/real-writes.ts';
import { count } from '../../../core/base/text.ts';
import { plainLine, type Colors } from '../../../core/base/plain.ts';

/** Hides the secrets in text from a page. */
export type Mask = (text: string) => string;

/** The names of the tools that every route has. Reports show those once. */
export function sharedTools({ routes }: AppMap): Set<string> {
  const places = groupBy(
    routes.flatMap(({ tools }) => namesOf(tools)),
    (name) => name,
  );
  const names = [...places].filter(([, each]) => each.length === routes.length);
  return new Set(routes.length > 1 ? names.map(([name]) => name) : []);
}

/** A tree of the routes and their tools, and what the map left out. */
export function toText(map: AppMap, colors: Colors, mask: Mask, writes: RealWrite[] = []): string {
  const show = (text: string): string => plainLine(mask(text));
  const noted = (subject: string, note: string): string =>
    `${show(subject)}  ${colors.dim(show(note))}`;
  const shared = sharedTools(map);
  const toolLine = (tool: FileTool): string => noted(tool.name, effectLabel(tool));
  const toolLines = ({ tools }: RoutePart, isShared: boolean): string[] =>
    [...groupBy(tools, ({ name }) => name).values()].flatMap(([tool]) =>
      shared.has(tool!.name) === isShared ? toolLine(tool!) : [],
    );

  const firstWays = new Map(map.ways.toReversed().map((way) => [way.to, way]));
  const children = groupBy(
    map.routes.flatMap((route) => firstWays.get(route) ?? []),
    ({ from }) => from,
  );
  const drawn = new Set<RoutePart>();
  function branch(route: RoutePart, way?: Way): string[] {
    drawn.add(route);
    const items = toolLines(route, false).map((line) => [line]);
    for (const next of children.get(route) ?? [])
      if (!drawn.has(next.to)) items.push(branch(next.to, next));
    return [colors.bold(show(titleOf(route, way))), ...indented(items, colors)];
  }
  const trees = map.routes.flatMap((route) => (drawn.has(route) ? [] : branch(route)));

  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[colors.bold(title), ...lines.map((line) => `  ${line}`)].join('\n')] : [];
  const folded = map.folded.map(({ pattern, pages, loaded }) =>
    noted(pattern, `${count(pages, 'page')}, ${loaded} loaded`),
  );
  const links = map.skippedLinks.map(({ path, reason }) => noted(path, reason));
  const uncalled = map.skippedTools.map(({ tool, reason }) => noted(tool, reason));
  const gaps = map.gaps.map(({ message }) => colors.yellow(show(message)));
  const [heading = '', ...wrote] = describeRealWrites(writes).map(plainLine);
  const tools = namesOf(map.routes.flatMap((route) => route.tools)).length;
  const unread = gaps.length > 0 ? ` Not everything was read: ${count(gaps.length, 'gap')}.` : '';
  return [
    ...section('On every route', toolLines(map.routes[0]!, true)),
    trees.join('\n'),
    ...section('Folded', folded),
    ...section('Links not followed', links),
    ...section('Tools not followed, which may lead to more', uncalled),
    ...section('Gaps', gaps),
    ...section(
      heading,
      wrote.map((line) => line.slice(2)),
    ),
    colors.bold(`${count(tools, 'tool')} on ${count(map.routes.length, 'route')}.${unread}`),
  ].join('\n\n');
}

/** Under the route where its calls begin, a route is named by those calls alone. */
function titleOf(route: RoutePart, way: Way | undefined): string {
  const calls = route.after?.length && way?.calls.length ? way.calls.join(' → ') : undefined;
  const name = route.name ? ` (${route.name})` : '';
  const title = calls ? `after ${calls}${name}` : routeLabel(route);
  return route.leadsTo ? `${title}, on ${route.leadsTo}` : title;
}

function indented(items: string[][], colors: Colors): string[] {
  return items.flatMap((lines, index) => {
    const [first, rest] = index === items.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return lines.map((line, number) => colors.dim(number === 0 ? first : rest) + line);
  });
}

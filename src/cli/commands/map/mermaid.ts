import { namesOf } from '../../../core/runs/contract/contract.ts';
import type { AppMap } from '../../../core/runs/map/map-app.ts';
import { routeLabel } from '../../../core/tools/route.ts';
import type { RoutePart } from '../../../core/tools/tools-file.ts';
import { plainLine } from '../../../core/base/plain.ts';
import { sharedTools, type Mask } from './text.ts';

/** A flowchart with a box for each route. A dotted arrow is a link, and a solid one is a call. */
export function toMermaid(map: AppMap, mask: Mask): string {
  // Mermaid reads markup even inside quotes, so all but the plainest characters become entities.
  const escape = (text: string): string =>
    plainLine(mask(text)).replace(/[^\p{L}\p{N} _./:,→-]|__|:\/\//gu, (found) =>
      found.replace(/./gsu, (char) => `#${char.codePointAt(0)};`),
    );
  const box = (id: string, title: string, tools: string[]): string =>
    `  ${id}["${[`<b>${escape(title)}</b>`, ...tools.map(escape)].join('<br>')}"]`;
  const shared = sharedTools(map);
  const ids = new Map(map.routes.map((route, index) => [route, `route${index + 1}`]));
  const reached = new Set(map.ways.filter(({ calls }) => calls.length > 0).map(({ to }) => to));
  // The arrow to a route already names its calls.
  const titleOf = (route: RoutePart): string =>
    reached.has(route) && route.after?.length
      ? (route.leadsTo ?? routeLabel({ ...route, after: undefined }))
      : routeLabel(route);
  return [
    'flowchart LR',
    ...(shared.size > 0 ? [box('shared', 'On every route', [...shared])] : []),
    ...map.routes.map((route) =>
      box(
        ids.get(route)!,
        titleOf(route),
        namesOf(route.tools).filter((name) => !shared.has(name)),
      ),
    ),
    ...map.ways.map(({ from, to, calls }) => {
      const arrow = calls.length > 0 ? `-->|"${escape(calls.join(' → '))}"|` : '-.->';
      return `  ${ids.get(from)} ${arrow} ${ids.get(to)}`;
    }),
  ].join('\n');
}

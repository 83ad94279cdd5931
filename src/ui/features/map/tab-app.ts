import { LIMITS } from '../../../core/base/limits.ts';
import { readMarkup } from '../../../core/runs/lint/read-markup.ts';
import { NoPage, type App, type RouteTab } from '../../../core/runs/map/app.ts';
import { describeDetour } from '../../../core/tools/detour.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Route } from '../../../core/tools/route.ts';
import { abortAfter, until } from '../../../core/tools/until.ts';
import type { Panel } from '../../panel.ts';
import type { Tab, TabCopy } from '../../services.ts';
import { rehearsingPipeline } from '../../pipeline.ts';

/** Loads each route in a new copy of a tab, one at a time, so that the tab's own page stays as it is. */
export function appIn(
  panel: Panel,
  tab: Tab,
  signal: AbortSignal,
  onOpen: (route: Route) => void,
): App {
  const home = tab.host.frames()[0]!.url;
  let queue: Promise<unknown> = Promise.resolve();

  function routeTab({ host }: TabCopy, url: string, { redirectsTo }: Route): RouteTab {
    return {
      host,
      detour: describeDetour(url, host.frames()[0]!.url, redirectsTo),
      snapshot: async () => ({ frames: host.frames(), markup: await readMarkup(host) }),
      links: () => host.markup.links(host.frames()[0]!),
      pipeline: async (limitMs = LIMITS.callTimeoutMs) =>
        rehearsingPipeline(panel, tab, host, limitMs),
      async waitFor(names, limitMs = LIMITS.loadMs) {
        const hasAll = (): boolean =>
          names.every((name) => listTools(host.frames()).some((tool) => tool.name === name));
        if (!(await until(host, hasAll, abortAfter(limitMs, signal))))
          throw new Error(`The page did not register ${names.join(' or ')}.`);
      },
    };
  }

  return {
    open(route, _isolated, work, refuses) {
      const visit = async (): ReturnType<typeof work> => {
        signal.throwIfAborted();
        onOpen(route);
        const url = new URL(route.path, home).href;
        const copy = await panel.services.tabs.copy(tab, signal);
        try {
          if (copy.host.frames()[0]?.url !== url) await copy.goto(url, signal);
          signal.throwIfAborted();
          const reason = whyNoPage(copy, url, refuses);
          if (reason) throw new NoPage(`The page ${reason}.`, reason);
          return await work(routeTab(copy, url, route));
        } finally {
          await copy.close();
        }
      };
      const visiting = queue.then(visit);
      queue = visiting.catch(() => {});
      return visiting;
    },
  };
}

function whyNoPage(
  { host }: TabCopy,
  url: string,
  refuses?: (url: string) => string | undefined,
): string | undefined {
  const [top] = host.frames();
  if (!top) throw new Error('Its tab was closed.');
  if (top.httpStatus === 404 || top.httpStatus === 410)
    return `answers with HTTP ${top.httpStatus}`;
  if (top.status === 'untrusted') return 'leads to another site';
  return top.url === url ? undefined : refuses?.(top.url);
}

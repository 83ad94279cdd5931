import { NoPage } from '../../../src/core/runs/map/app.ts';
import { mapApp } from '../../../src/core/runs/map/map-app.ts';
import { SCHEMA_JOBS } from '../../../src/core/tools/schema/jobs.ts';
import { describeDetour } from '../../../src/core/tools/detour.ts';
import { timeLimited } from '../../../src/node/deadline.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';

export const LOCAL = 'http://localhost:5173';

/**
 * An app in memory. `pages` maps a path to `{tools, links, redirect, offersSignIn}`. A tool is a
 * read's name, or a descriptor whose `execute` gets `go(path)` as its second argument.
 */
export function fakeApp(pages, { origin = LOCAL, beforeLoad = async () => {} } = {}) {
  const pageAt = typeof pages === 'function' ? pages : (path) => pages[path];
  const loads = [];
  const calls: string[] = [];
  const rehearsals: string[] = [];

  async function open({ path, redirectsTo }, isolated, work, refuses) {
    loads.push(path);
    await beforeLoad(path);
    if (!pageAt(path)) throw new NoPage('There is no such page.', 'answers with HTTP 404');
    const host = fakeHost();
    const whyNoRehearsal = async () =>
      isolated === 'always' ? undefined : 'it needs a page of its own';
    host.guard = { whyNoRehearsal };
    let page;
    const toolOf = (given) => {
      const tool = typeof given === 'string' ? { name: given, sideEffect: 'read' } : given;
      const execute = (args, { guarding }) => {
        (guarding?.mode === 'rehearse' ? rehearsals : calls).push(tool.name);
        return tool.execute?.(args, go) ?? 'Done';
      };
      return { ...tool, origin, execute };
    };
    function go(to) {
      page = pageAt(to);
      const refusal = page.redirect && refuses?.(origin + page.redirect);
      if (refusal) throw new NoPage('It was refused.', refusal);
      if (page.redirect) go(page.redirect);
      else host.show((page.tools ?? []).map(toolOf), { origin, url: origin + to });
    }
    const linkOf = (link) => {
      const { href, ...rest } = typeof link === 'string' ? { href: link } : link;
      return { url: new URL(href, origin).href, names: [], ...rest };
    };
    go(path);
    return work({
      host,
      detour: describeDetour(origin + path, host.frames()[0].url, redirectsTo),
      async snapshot() {
        const markup = { elements: [], actions: [], leftOut: 0, offersSignIn: page.offersSignIn };
        return { frames: host.frames(), markup: new Map([['0', { markup }]]) };
      },
      pipeline: async () => pipelineOn(host),
      waitFor: async () => {},
      links: async () => (page.links ?? []).map(linkOf),
    });
  }
  return { open, loads, calls, rehearsals };
}

export function mapOf(app, { routes = [{ path: '/' }], ...options } = {}) {
  const jobs = timeLimited(SCHEMA_JOBS, 30_000);
  return mapApp(app, routes, { approval: {}, exclude: [], mostPages: 200, jobs, ...options });
}

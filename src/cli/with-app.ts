import { existsSync } from 'node:fs';
import { CONFIG_FILE } from '../core/config/file-names.ts';
import { pathOf } from '../core/contract/paths.ts';
import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { App } from '../core/map/app.ts';
import { bareRoute, type Route } from '../core/tools/route.ts';
import { readToolsFile, type ToolsFile } from '../core/tools/tools-file.ts';
import type { RealWrites } from '../core/trace/real-writes.ts';
import { appOn, type SessionTab } from '../node/open-app.ts';
import { kindOf } from '../node/open-session.ts';
import type { ConfigFile } from '../node/read-config.ts';
import { readJsonFile } from '../node/read-file.ts';
import { pageUrl } from '../node/target/page-url.ts';
import { configOf, withConfig, type ConfigFlags } from './config.ts';
import { withSession } from './with-session.ts';

/** The routes of an app that a command covers. */
export interface AppTarget {
  url: string;
  routes: Route[];
  /** The config's contract, if that file exists. */
  contract?: ToolsFile;
  config: ConfigFile;
  /** Lists the calls that really wrote. */
  writes?: RealWrites;
}

/** The app of the config, for a command that was given no target. */
export async function configuredApp(flags: ConfigFlags): Promise<AppTarget> {
  const config = await configOf(flags);
  const { url, contract: file } = config;
  if (!url) {
    const missing = config.path ? `${config.path} has no "url"` : `there is no ${CONFIG_FILE} here`;
    throw new InputError(
      `Name a target, since ${missing}. "toolscope init <url>" writes a config.`,
    );
  }
  const contract =
    file && existsSync(file) ? readToolsFile((await readJsonFile(file)).value, file) : undefined;
  const routes = [config.routes, contract?.routes?.map(bareRoute)].find((each) => each?.length);
  return {
    url,
    routes: waitingFirst(routes ?? [{ path: pathOf(url, true) }], flags),
    contract,
    config,
  };
}

/** The app that begins at a page. */
export async function namedApp(spec: string, flags: ConfigFlags): Promise<AppTarget> {
  if (kindOf(spec) !== 'page') {
    throw new InputError(`${spec} is not a page. This command takes a URL or an HTML file.`);
  }
  const url = pageUrl(spec);
  const route = {
    path: pathOf(url, true),
    redirectsTo: (await withConfig(spec, flags)).redirectsTo,
  };
  return { url, routes: waitingFirst([route], flags), config: await configOf(flags) };
}

/** `--wait-for` is about the target's own address, which is the first route. */
function waitingFirst([first, ...others]: Route[], { waitFor }: ConfigFlags): Route[] {
  return [{ ...first!, waitFor: waitFor ?? first!.waitFor }, ...others];
}

/** Opens a browser in which `work` loads an app's routes. It starts with no page loaded. */
export async function withApp<T>(
  { url, writes }: AppTarget,
  flags: ConfigFlags,
  work: (app: App<SessionTab>) => Promise<T>,
): Promise<T> {
  const { loadTimeout = LIMITS.loadMs, setup, headed } = await withConfig(url, flags);
  const keepsTabStorage = setup !== undefined || headed;
  return withSession(url, { ...flags, load: false }, ['page'], (session) =>
    work(appOn(session, { url, loadTimeout, keepsTabStorage, writes })),
  );
}

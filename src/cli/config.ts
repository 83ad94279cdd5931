import { existsSync } from 'node:fs';
import { isAccepted } from '../core/check/options.ts';
import { expandHeaders } from '../core/config/headers.ts';
import { inFile } from '../core/json/fields.ts';
import { originOf } from '../core/sites.ts';
import { routeOf } from '../core/tools/detour.ts';
import type { SessionOptions } from '../node/options.ts';
import type { ConfigFile } from '../node/read-config.ts';
import { pageUrl } from '../node/target/page-url.ts';
import { CONFIG_FILE } from '../core/config/file-names.ts';
import { commandMasker, masker } from './masker.ts';
import { report } from './output.ts';
import { closeOnSignal } from './signals.ts';

export interface ConfigFlags extends SessionOptions {
  header?: string[];
  config?: string;
}

let reading: Promise<ConfigFile> | undefined;

/** The command's config, which is read once. It is empty if there is none. */
export function configOf({ config }: Pick<ConfigFlags, 'config'>): Promise<ConfigFile> {
  if (reading) return reading;
  // The reader knows every rule, and loading those would slow down a command that has no config.
  if (config === undefined && !existsSync(CONFIG_FILE)) return Promise.resolve({});
  const path = config ?? CONFIG_FILE;
  return (reading = import('../node/read-config.ts').then((each) => each.readConfigFile(path)));
}

/** Stands in for a config that is yet to be written. */
export function assumeConfig(config: ConfigFile): void {
  reading = Promise.resolve(config);
}

/** The config, if a page is on its origin. No other site may get its credentials. */
export async function configFor(spec: string, flags: ConfigFlags): Promise<ConfigFile | undefined> {
  const config = await configOf(flags);
  return config.url && originOf(config.url) === originOf(pageUrl(spec)) ? config : undefined;
}

/** A page's flags, and the config's settings where no flag says otherwise. */
export async function withConfig(spec: string, flags: ConfigFlags): Promise<ConfigFlags> {
  const config = await configFor(spec, flags);
  if (!config) return flags;
  commandMasker.learnAddress(config.url!);
  // Each of these brings a login, so one as a flag replaces all of the config's.
  const hasLogin = (flags.storageState ?? flags.profile ?? flags.cdp) !== undefined;
  const { storageState, profile, setup, ignoreHttpsErrors, submit, loadTimeout } = config;
  const place = routeOf(new URL(pageUrl(spec)));
  const route = config.routes?.find(({ path }) => routeOf(new URL(path, config.url)) === place);
  return {
    ...(!hasLogin && { storageState, profile }),
    setup,
    ignoreHttpsErrors,
    submit,
    loadTimeout,
    redirectsTo: route?.redirectsTo,
    ...flags,
    trust: [...(config.trust ?? []), ...(flags.trust ?? [])],
    header: [...headersOf(config, flags.header ?? []), ...(flags.header ?? [])],
  };
}

/** What the config says of reads. If it has a `url`, that holds for no other site. */
export async function guardSettings(
  page: string | undefined,
  flags: ConfigFlags,
): Promise<Pick<SessionOptions, 'readRequests' | 'acceptsWrites'>> {
  const { url, readRequests, accept, rules } = await configOf(flags);
  if (url && page && !(await configFor(page, flags))) return {};
  return {
    readRequests,
    acceptsWrites: (tool, severity) =>
      severity === 'warning' &&
      (rules?.['read-writes'] === 'off' || isAccepted({ accept }, tool, 'read-writes')),
  };
}

function headersOf({ headers = {}, path }: ConfigFile, flags: string[]): string[] {
  const given = new Set(flags.map((line) => line.split(':')[0]!.trim().toLowerCase()));
  const kept = Object.entries(headers).filter(([name]) => !given.has(name.toLowerCase()));
  const variable = (name: string): string | undefined => {
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    masker.keep(value?.trim());
    return value;
  };
  const expanded = inFile(path!, () => expandHeaders(Object.fromEntries(kept), variable));
  return Object.entries(expanded).map(([name, value]) => `${name}: ${value}`);
}

/** Runs `work` while the config's web server runs, if a page is on its origin. */
export async function serveApp<T>(
  spec: string,
  flags: ConfigFlags,
  work: () => Promise<T>,
): Promise<T> {
  const { url, webServer } = (await configFor(spec, flags)) ?? {};
  if (!url || !webServer) return work();
  const { startWebServer } = await import('../node/web-server.ts');
  const stopper = new AbortController();
  const onStart = (): void => report(`Starting the web server: ${webServer.command}`);
  const signal = AbortSignal.any([stopper.signal, ...(flags.signal ? [flags.signal] : [])]);
  const starting = startWebServer(webServer, url, { signal, onStart });
  const forget = closeOnSignal(async () => {
    stopper.abort();
    await (
      await starting
    )();
  });
  try {
    const stop = await starting;
    return await work().finally(stop);
  } finally {
    forget();
  }
}

import { isAccepted } from '../../core/runs/check/options.ts';
import { expandHeaders } from '../../core/runs/config/headers.ts';
import { InputError } from '../../core/base/errors.ts';
import { inFile } from '../../core/base/json/fields.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { originOf } from '../../core/base/sites.ts';
import { routeOf } from '../../core/tools/detour.ts';
import { readHeaders } from '../browser/headers.ts';
import type { SessionOptions } from '../options.ts';
import type { ConfigFile } from '../read-config.ts';
import { pageUrl } from '../target/page-url.ts';

/** The config, if a page is on its origin. No other site may get its credentials. */
export function configFor(config: ConfigFile, page: string): ConfigFile | undefined {
  return config.url && originOf(config.url) === originOf(pageUrl(page)) ? config : undefined;
}

/** The config with a role's login in the place of its own. A setup may be for mocks, so that is kept. */
export function withRole(config: ConfigFile, name: string): ConfigFile {
  const { roles = {}, headers = {} } = config;
  if (!Object.hasOwn(roles, name)) {
    const known = Object.keys(roles).join(', ');
    throw new InputError(
      `The config has no role "${name}". ${known ? `Its roles are ${known}.` : 'Add it to "roles".'}`,
    );
  }
  const { storageState, profile, setup = config.setup, headers: own = {} } = roles[name]!;
  const replaced = Object.keys(own).map((header) => header.toLowerCase());
  const kept = Object.entries(headers).filter(
    ([header]) => !replaced.includes(header.toLowerCase()),
  );
  return {
    ...config,
    storageState,
    profile,
    setup,
    headers: { ...Object.fromEntries(kept), ...own },
  };
}

/** The given options, and the config's settings where those do not say otherwise. */
export function pageOptions(
  whole: ConfigFile,
  page: string,
  given: SessionOptions & { masker: Masker },
): SessionOptions {
  const config = configFor(whole, page);
  if (!config) return given;
  // Each of these brings a login, so one as an option replaces all of the config's.
  const hasLogin = (given.storageState ?? given.profile ?? given.cdp) !== undefined;
  const { storageState, profile, setup, ignoreHttpsErrors, submit, loadTimeout } = config;
  const place = routeOf(new URL(pageUrl(page)));
  const route = config.routes?.find(({ path }) => routeOf(new URL(path, config.url)) === place);
  const headers = readHeaders(given.header, given.masker);
  const own = headersOf(
    config,
    headers.map(([name]) => name.toLowerCase()),
    given.masker,
  );
  return {
    ...(!hasLogin && { storageState, profile }),
    setup,
    ignoreHttpsErrors,
    submit,
    loadTimeout,
    redirectsTo: route?.redirectsTo,
    ...given,
    trust: [config.trust ?? [], given.trust ?? []].flat(),
    header: [...own, ...headers].map(([name, value]) => `${name}: ${value}`),
  };
}

/** What the config says of reads. If it has a `url`, that holds for no other site. */
export function guardSettings(
  config: ConfigFile,
  page: string | undefined,
): Pick<SessionOptions, 'readRequests' | 'acceptsWrites'> {
  const { url, readRequests, accept, rules } = config;
  if (url && page && !configFor(config, page)) return {};
  return {
    ...(readRequests && { readRequests }),
    acceptsWrites: (tool, severity) =>
      severity === 'warning' &&
      (rules?.['read-writes'] === 'off' || isAccepted({ accept }, tool, 'read-writes')),
  };
}

function headersOf(
  { headers = {}, path }: ConfigFile,
  replaced: string[],
  masker: Masker,
): [string, string][] {
  const kept = Object.entries(headers).filter(([name]) => !replaced.includes(name.toLowerCase()));
  const variable = (name: string): string | undefined => {
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    masker.unscoped().keep(value?.trim());
    return value;
  };
  return Object.entries(inFile(path!, () => expandHeaders(Object.fromEntries(kept), variable)));
}

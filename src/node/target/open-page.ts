import { InputError } from '../../core/base/errors.ts';
import { originOf, parseOrigin } from '../../core/base/sites.ts';
import { readHeaders } from '../browser/headers.ts';
import { startBrowser } from '../browser/start-browser.ts';
import type { SavedLogin } from '../browser/storage-state.ts';
import type { TargetOptions } from '../options.ts';
import { PageTarget } from './page-target.ts';
import { loginHeaderOf, pageUrl } from './page-url.ts';
import { loadSetup } from './setup.ts';
import type { Target } from './target.ts';

/** Opens an address or an HTML file in a tab of our own. */
export async function open(spec: string, given: TargetOptions): Promise<Target> {
  const { masker, storageState, cdp, profile } = given;
  if (profile !== undefined && (cdp !== undefined || storageState !== undefined)) {
    const other = cdp === undefined ? '--storage-state' : '--cdp';
    throw new InputError(`--profile and ${other} each supply their own login. Use one of them.`);
  }
  const url = pageUrl(spec);
  const login = loginHeaderOf(url);
  const header = Object.fromEntries([
    ...(login ? [login] : []),
    ...readHeaders(given.header, masker),
  ]);
  const options = login ? { ...given, header } : given;
  const origins = [originOf(url)!, ...(options.trust ?? []).map(parseOrigin)];
  const headers = readHeaders(options.header, masker);
  const storage = (storageState ?? given.login) === undefined ? undefined : await savedLogin(given);
  const setup = await loadSetup(options.setup);
  const tabs = await startBrowser(options, { ...options, origins, headers, storage });
  return PageTarget.open({ tabs, ownsTabs: true, url, origins, setup, options }, url, options);
}

async function savedLogin({ storageState, login, masker }: TargetOptions): Promise<SavedLogin> {
  const logins = await import('../browser/storage-state.ts');
  return login
    ? new logins.SavedLogin('-', login, masker)
    : logins.readStorageState(storageState!, masker);
}

import { dirname, relative, sep } from 'node:path';
import { InputError } from '../../../core/base/errors.ts';
import { ROLE_NAME } from '../../../core/tools/route.ts';
import type { Config, Role } from '../../../core/runs/config/config.ts';
import { CONFIG_SCHEMA, CONTRACT_FILE } from '../../../core/runs/config/file-names.ts';
import type { CrawlOptions } from '../map/options.ts';

export interface InitOptions extends Omit<CrawlOptions, 'role'> {
  role?: string[];
  webServer?: string;
  workflow?: boolean;
}

export interface NewConfig {
  config: Config & { $schema: string; version: 1 };
  /** What the user must still do, for the config to work as the flags did. */
  notes: string[];
  /** The variables of the environment that it reads. */
  variables: string[];
}

/** The roles that `--role name=file` gives. A name alone is a visitor who is not signed in. */
export function rolesOf(
  { role: flags }: InitOptions,
  locate = (file: string): string => file,
): Config['roles'] {
  const roles = flags?.map((flag): [string, Role] => {
    const [, name = '', file] = /^([^=]*)(?:=(.+))?$/s.exec(flag) ?? [];
    const login = file && { [/\.json$/i.test(file) ? 'storageState' : 'setup']: locate(file) };
    return [ROLE_NAME.read(name, '--role'), { ...login }];
  });
  if (roles && new Set(roles.map(([name]) => name)).size < roles.length)
    throw new InputError('--role names a role twice.');
  return roles && Object.fromEntries(roles);
}

/** The config that says what the flags do. No credential is written to it. */
export function newConfig(path: string, address: string, options: InitOptions): NewConfig {
  const fromConfig = (file: string | undefined): string | undefined =>
    file && (relative(dirname(path), file).split(sep).join('/') || '.');
  const url = new URL(address);
  const lines = [
    ...(url.username || url.password ? ['Authorization'] : []),
    ...(options.header ?? []),
  ];
  const names = [...new Set(lines.map((line) => line.split(':')[0]!.trim()))];
  const variableOf = (name: string): string =>
    `TOOLSCOPE_${name.toUpperCase().replace(/\W/g, '_')}`;
  const roles = rolesOf(options, (file) => fromConfig(file)!);
  const logins = [
    options.storageState ?? options.profile,
    ...Object.values(roles ?? {}).map(({ storageState }) => storageState),
  ];
  const notes = [
    ...names.map((name) => `Set ${variableOf(name)} to the value of the header ${name}.`),
    (url.username || url.password) &&
      'The login in the address was left out. As that header, it is "Basic" and the base64 of user:password.',
    options.cdp && 'The config does not keep --cdp. For CI, add a "storageState" or a "setup".',
    ...logins.map(
      (login) => login && `Keep ${login} out of version control, since it holds a login.`,
    ),
    roles && 'List in each role\'s "mustNot" the tools that it must never have.',
    !options.webServer &&
      'For CI, add how the app starts: "webServer": {"command": "npm run dev"}.',
  ];
  url.username = url.password = '';
  const headers = names.map((name): [string, string] => [name, `\${${variableOf(name)}}`]);
  const cwd = fromConfig('.');
  const config: NewConfig['config'] = {
    $schema: fromConfig(CONFIG_SCHEMA)!.replace(/^(?!\.)/, './'),
    version: 1,
    url: url.href,
    webServer: options.webServer
      ? { command: options.webServer, cwd: cwd === '.' ? undefined : cwd }
      : undefined,
    storageState: fromConfig(options.storageState),
    setup: fromConfig(options.setup),
    profile: fromConfig(options.profile),
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    trust: options.trust,
    ignoreHttpsErrors: options.ignoreHttpsErrors,
    submit: options.submit,
    loadTimeout: options.loadTimeout,
    exclude: options.exclude,
    roles,
    contract: CONTRACT_FILE,
  };
  return {
    config,
    variables: names.map(variableOf),
    notes: notes.filter((note): note is string => Boolean(note)),
  };
}

import { CHECK_RULE_IDS } from '../check/rule-ids.ts';
import { InputError } from '../../base/errors.ts';
import { READ_LINE } from '../../calls/guard/read-requests.ts';
import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import { RULES } from '../lint/all-rules.ts';
import { PRESETS, type Grading } from '../lint/rule.ts';
import { SEVERITIES, type Level } from '../report/finding.ts';
import { quote } from '../../secrets/quote.ts';
import { originOf, parseOrigin, withScheme } from '../../base/sites.ts';
import {
  anyObject,
  choice,
  described,
  flag,
  inFile,
  knownName,
  list,
  milliseconds,
  object,
  record,
  refuse,
  text,
  type Field,
} from '../../base/json/fields.ts';
import { HEADERS } from './headers.ts';
import { CLIENT_IDS } from '../../tools/clients/profiles.ts';
import { ROLE_NAME, ROUTES, TOOL_NAME_FIELD, type Route } from '../../tools/route.ts';

export interface WebServer {
  command: string;
  cwd?: string;
  timeout?: number;
}

/** The settings that stand in for page flags. They hold only on the origin of `url`. */
export interface PageSettings {
  storageState?: string;
  /** As written: `expandHeaders` fills in `${NAME}`. */
  headers?: Record<string, string>;
  setup?: string;
  profile?: string;
  trust?: string[];
  ignoreHttpsErrors?: boolean;
  submit?: boolean;
  loadTimeout?: number;
}

/** One kind of user: how they sign in, and the tools that they must not have. */
export interface Role extends Pick<PageSettings, 'storageState' | 'setup' | 'profile' | 'headers'> {
  mustNot?: string[];
}

export interface Config extends Partial<Omit<Grading, 'exact'>>, PageSettings {
  /** By tool, the rules of `check` whose warnings are accepted. */
  accept?: Record<string, string[]>;
  url?: string;
  webServer?: WebServer;
  contract?: string;
  routes?: Route[];
  exclude?: string[];
  readRequests?: string[];
  inputs?: Record<string, JsonObject[]>;
  roles?: Record<string, Role>;
  /** Patterns of file names, from the config's folder. */
  evals?: string[];
}

const FILE = text("a file's path");
const FOLDER = text("a folder's path");

const ADDRESS_TEXT = text('an address, such as "http://localhost:5173"');
const ADDRESS: Field<string> = {
  schema: ADDRESS_TEXT.schema,
  read(value, at) {
    const url = withScheme(ADDRESS_TEXT.read(value, at).trim());
    const isWeb = /^https?:\/\/[^/.]/i.test(url) && originOf(url) !== undefined;
    return isWeb ? new URL(url).href : refuse(at, 'an http or https address', value);
  },
};

const ORIGIN: Field<string> = {
  schema: ADDRESS_TEXT.schema,
  read: (value, at) => parseOrigin(ADDRESS_TEXT.read(value, at)),
};

const PAGE_FIELDS = {
  storageState: described("Playwright's file of cookies and storage, as --storage-state.", FILE),
  headers: described('Sent to trusted origins. ${NAME} reads the environment.', HEADERS),
  setup: described('A module that signs in or sets up mocks, as --setup.', FILE),
  profile: described('A folder that keeps the browser profile, as --profile.', FOLDER),
  trust: described('More origins whose frames and pages are read, as --trust.', list(ORIGIN)),
  ignoreHttpsErrors: described('Accepts a self-signed certificate.', flag),
  submit: described('Submits a form that waits for its user, as --submit.', flag),
  loadTimeout: described('How long a page may take to load, in milliseconds.', milliseconds),
};

const WEB_SERVER = object<WebServer>(
  {
    command: described('The shell command, such as "npm run dev".', text('a shell command')),
    cwd: described("Where it runs. The default is this file's folder.", FOLDER),
    timeout: described('How long it may take to answer, in milliseconds.', milliseconds),
  },
  ['command'],
);

const ROLE = object<Role>({
  storageState: PAGE_FIELDS.storageState,
  setup: PAGE_FIELDS.setup,
  profile: PAGE_FIELDS.profile,
  headers: PAGE_FIELDS.headers,
  mustNot: described(
    'The tools that this role must not be offered; * is any text.',
    list(TOOL_NAME_FIELD),
  ),
});

const RULE_ID = knownName('rule', [...new Set([...RULES.map(({ id }) => id), ...CHECK_RULE_IDS])]);

const CONFIG = object<Config & { $schema?: Json; version?: Json }>({
  $schema: { schema: { description: 'Where an editor finds this schema.' }, read: () => null },
  version: { schema: { const: 1 }, read: () => 1 },
  preset: described('The default severities of the rules.', choice(PRESETS)),
  rules: described(
    'The severities of single rules, of lint and of check.',
    record(RULE_ID, choice<Level>([...SEVERITIES, 'off'])),
  ),
  clients: described(
    'The clients whose limits lint checks, as --client.',
    list(knownName('client', CLIENT_IDS)),
  ),
  accept: described(
    'By tool, the rules of check whose warnings are accepted.',
    record(TOOL_NAME_FIELD, list(knownName('rule of check', CHECK_RULE_IDS))),
  ),
  url: described("The app's address. With it, commands need no target.", ADDRESS),
  webServer: described('Starts the app, unless "url" already answers.', WEB_SERVER),
  ...PAGE_FIELDS,
  roles: described(
    'By name, the kinds of user that lint, check and tools cover.',
    record(ROLE_NAME, ROLE),
  ),
  contract: described('The file that lint compares with, and that lint --update writes.', FILE),
  routes: described('The places in the app that have tools.', ROUTES),
  exclude: described(
    'Paths and tools that get no made-up call, as --exclude.',
    list(text('a pattern')),
  ),
  readRequests: described(
    'Requests that only read, which the guard lets through.',
    list(
      text(
        'a method, a path and perhaps an operation, such as "POST /graphql GetProfile"',
        READ_LINE,
      ),
    ),
  ),
  evals: described(
    'The evals files that "toolscope ci" runs as a smoke test, such as "evals/*.json".',
    list(FILE),
  ),
  inputs: described(
    'By tool, the arguments from which a made-up write takes its ids.',
    record(TOOL_NAME_FIELD, list(anyObject)),
  ),
});

const NEED_URL = ['webServer', 'contract', 'routes', 'roles', ...Object.keys(PAGE_FIELDS)];

/** For editors. The package has it as config.schema.json. */
export function configSchema(): JsonObject {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Toolscope config',
    ...CONFIG.schema,
    dependencies: Object.fromEntries(NEED_URL.map((name) => [name, ['url']])),
  };
}

/** Reads a config file. Its paths stay as they are written. */
export function readConfig(value: Json, fileName: string): Config {
  return inFile(fileName, () => {
    if (!isJsonObject(value)) throw new InputError('expected an object, such as {"rules": {...}}.');
    // This comes first, because a later version may have settings that this one lacks.
    if (value.version !== undefined && value.version !== 1) {
      throw new InputError(`this Toolscope reads "version" 1, not ${quote(value.version)}.`);
    }
    const { $schema: _schema, version: _version, ...config } = CONFIG.read(value, '');
    const unusable = !config.url && NEED_URL.find((name) => name in config);
    if (unusable) throw new InputError(`"${unusable}" needs a "url" as well.`);
    return { ...config, rules: config.rules ?? {} };
  });
}

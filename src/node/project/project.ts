import { existsSync } from 'node:fs';
import { CONFIG_FILE } from '../../core/runs/config/file-names.ts';
import { InputError } from '../../core/base/errors.ts';
import { Masker } from '../../core/secrets/masker.ts';
import type { StorageState } from '../stored-login.ts';
import { kindOf, openSession } from '../open-session.ts';
import type { SessionOptions } from '../options.ts';
import type { ConfigFile } from '../read-config.ts';
import type { Session } from '../session.ts';
import type { TargetKind } from '../target/target.ts';
import { configFor, guardSettings, pageOptions, withRole } from './settings.ts';

const NOUNS: Record<TargetKind, string> = {
  page: 'a URL or an HTML file',
  module: 'a JavaScript module of kit tools',
  file: 'a JSON file of tools',
};

/** How its targets are opened. These win over the config. */
export interface ProjectOptions extends SessionOptions {
  /** Hears of progress, such as the start of the web server. */
  onNotice?: (text: string) => void;
  onWarning?: (text: string) => void;
  role?: string;
}

/**
 * A config that is open: its server, its logins and its routes. Like a session, it returns data, and
 * never prints or exits. What is run on it, such as `lint`, is in the files beside this one.
 */
export class Project {
  /** With the login of its role. It is empty if there is none. */
  readonly config: ConfigFile;
  /** The config's role that it signs in as: the one that was named, or else the first. */
  readonly role?: string;
  readonly options: ProjectOptions & { masker: Masker };
  readonly #written: ConfigFile;
  /** The project that has the server and the sessions, which all its roles share. */
  #owner: Project = this;
  readonly #closer = new AbortController();
  /** Each closes one session that is open, or that is opening. */
  readonly #open = new Set<() => Promise<void>>();
  /** By role, the login that stands in for its setup. */
  readonly #logins = new Map<string | undefined, StorageState>();
  #closingSessions: Promise<unknown> = Promise.resolve();
  #serving: Promise<unknown> = Promise.resolve();
  #stopServer?: () => Promise<void>;

  /** Without a path, it reads the config of the current folder if there is one. */
  static async open(path: string | undefined, options: ProjectOptions): Promise<Project> {
    // The reader knows every rule, and loading those would slow down a command that has no config.
    if (path === undefined && !existsSync(CONFIG_FILE)) return new Project({}, options);
    const { readConfigFile } = await import('../read-config.ts');
    return new Project(await readConfigFile(path ?? CONFIG_FILE), options);
  }

  constructor(config: ConfigFile, options: ProjectOptions) {
    this.#written = config;
    this.role = options.role ?? Object.keys(config.roles ?? {})[0];
    this.config = this.role === undefined ? config : withRole(config, this.role);
    this.options = { ...options, masker: options.masker ?? new Masker().scope() };
    if (config.url) this.masker.learnAddress(config.url);
  }

  get masker(): Masker {
    return this.options.masker;
  }

  /** The same project, signed in as another of its roles. It closes with this one. */
  as(role: string): Project {
    const other = new Project(this.#written, { ...this.options, role });
    other.#owner = this.#owner;
    return other;
  }

  /** One project for each role that a run of the whole app covers. */
  eachRole(): Project[] {
    const { role, storageState, profile, cdp, setup } = this.options;
    if (this.role === undefined || role !== undefined) return [this];
    if (storageState ?? profile ?? cdp ?? setup)
      throw new InputError(
        'A login from a flag cannot stand for every role. Name one with --role.',
      );
    return Object.keys(this.config.roles!).map((name) => this.as(name));
  }

  /** How a page is opened: by the options, and by the config if the page is on its origin. */
  optionsFor(page: string): SessionOptions {
    const options = pageOptions(this.config, page, this.options);
    const login = configFor(this.config, page) && this.#owner.#logins.get(this.role);
    return login ? { ...options, setup: undefined, storageState: undefined, login } : options;
  }

  /** From now on, this role's pages start with this login, and its setup is not run. */
  keepLogin(state: StorageState): void {
    this.#owner.#logins.set(this.role, state);
  }

  /** Opens a target for `work`, once its tools are there. `close` waits until it has closed again. */
  async withSession<T>(
    spec: string,
    accepted: readonly TargetKind[],
    work: (session: Session) => Promise<T>,
    own: Pick<SessionOptions, 'load' | 'signal' | 'setup'> = {},
  ): Promise<T> {
    const kind = kindOf(spec);
    if (!accepted.includes(kind)) {
      const nouns = accepted.map((each) => NOUNS[each]).join(', or ');
      throw new InputError(`${spec} is ${NOUNS[kind]}. This command takes ${nouns}.`);
    }
    const page = kind === 'page' ? spec : undefined;
    const options = {
      ...(page ? this.optionsFor(page) : this.options),
      ...guardSettings(this.config, page),
    };
    const signal = this.#signalWith(own.signal);
    if (page) await this.serve(page, own.signal);
    if (page && options.cdp === 'chrome')
      this.options.onNotice?.('Allow the connection in Chrome when it asks.');
    // Only one browser at a time can have a profile.
    const owner = this.#owner;
    await owner.#closingSessions;
    const opening = openSession(spec, { ...options, ...own, signal });
    const close = (): Promise<void> => opening.then((session) => session.close()).catch(() => {});
    owner.#open.add(close);
    try {
      return await work(await opening);
    } finally {
      owner.#open.delete(close);
      // The result does not wait for the browser, so that it is not lost if that hangs.
      owner.#closingSessions = Promise.all([owner.#closingSessions, close()]);
    }
  }

  /** Starts the config's web server, if a page is on its origin and nothing answers there. */
  async serve(page: string, stop?: AbortSignal): Promise<void> {
    if (this.#owner !== this) return this.#owner.serve(page, stop);
    const { url, webServer } = configFor(this.config, page) ?? {};
    if (!url || !webServer) return;
    const start = async (): Promise<void> => {
      const { answers, startWebServer } = await import('../web-server.ts');
      const signal = this.#signalWith(stop);
      if (this.#stopServer && (await answers(url, signal))) return;
      await this.#stopServer?.();
      const onStart = (): void =>
        this.options.onNotice?.(`Starting the web server: ${webServer.command}`);
      this.#stopServer = await startWebServer(webServer, url, { signal, onStart });
    };
    const starting = this.#serving.then(start);
    this.#serving = starting.catch(() => {});
    await starting;
  }

  async close(): Promise<void> {
    this.#closer.abort(new InputError('The project is closed.'));
    await Promise.all([this.#closingSessions, ...[...this.#open].map((close) => close())]);
    await this.#serving;
    await this.#stopServer?.();
  }

  #signalWith(own: AbortSignal | undefined): AbortSignal {
    const signal = AbortSignal.any([
      this.#owner.#closer.signal,
      ...[this.options.signal ?? [], own ?? []].flat(),
    ]);
    signal.throwIfAborted();
    return signal;
  }
}

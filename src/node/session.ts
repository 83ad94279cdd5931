import { learnLogin } from '../core/calls/call-secrets.ts';
import type { CaughtReads } from '../core/calls/gate.ts';
import type { Pipeline } from '../core/calls/pipeline.ts';
import type { PublicRecord } from '../core/calls/public-record.ts';
import type { CallRecord } from '../core/calls/record.ts';
import { InputError } from '../core/base/errors.ts';
import type { Json } from '../core/base/json/value.ts';
import { LIMITS } from '../core/base/limits.ts';
import type { Snapshot } from '../core/runs/lint/audit.ts';
import { readActions, readMarkup, type MarkupHost } from '../core/runs/lint/read-markup.ts';
import type { Grading } from '../core/runs/lint/rule.ts';
import { withBareLocation } from '../core/runs/report/finding.ts';
import type { Masker } from '../core/secrets/masker.ts';
import type { SourceMaps } from '../core/calls/source-maps/source-maps.ts';
import { gapsOf, type Gap } from '../core/tools/gaps.ts';
import { listTools } from '../core/tools/host.ts';
import {
  toManifest,
  toManifestTool,
  type Manifest,
  type ManifestTool,
} from '../core/tools/manifest.ts';
import type { Registration, SourcePlace } from '../core/tools/source-place.ts';
import { nameInKey } from '../core/tools/tool.ts';
import type { ToolsFile } from '../core/tools/tools-file.ts';
import { bareLoadOf } from './bare-load.ts';
import { findTool } from './find-tool.ts';
import type { TargetOptions, ToolCallOptions } from './options.ts';
import type { SessionPipelineOptions } from './pipeline.ts';
import { checkRehearsal, EarlierCalls, rehearseInCopy, rehearseToEnd } from './rehearsal.ts';
import { toPublicFindings } from './reports/lint-json.ts';
import {
  auditTarget,
  lintWith,
  masked,
  registrationOf,
  type TargetResult,
} from './reports/lint-result.ts';
import type { SessionCheckOptions } from './session-check.ts';
import type { PageTarget } from './target/page-target.ts';
import type { ForkOptions, Target, TargetKind } from './target/target.ts';
import type * as library from './types.ts';

/**
 * A target that is open: the one layer under the CLI, the library and the Playwright matchers. It
 * returns data, and never prints or exits. The call pipeline loads on first use. The linter loads
 * with the session, since Node starts sooner from one file than from many small ones.
 */
export class Session implements library.Session {
  readonly masker: Masker;
  readonly #spec?: string;
  readonly #target: Target;
  readonly #page?: PageTarget;
  readonly #options: TargetOptions;
  readonly #earlier = new EarlierCalls();
  #sourceMaps?: Promise<SourceMaps>;
  #closing?: Promise<void>;

  constructor(spec: string | undefined, target: Target, options: TargetOptions) {
    this.#spec = spec;
    this.#target = target;
    this.#page = target.kind === 'page' ? (target as PageTarget) : undefined;
    this.#options = options;
    this.masker = options.masker;
  }

  get kind(): TargetKind {
    return this.#target.kind;
  }

  /** How reports name the target. */
  get spec(): string {
    return this.#spec ?? this.host.frames()[0]?.url ?? 'the page';
  }

  get options(): Readonly<TargetOptions> {
    return this.#options;
  }

  /** A restart replaces it. */
  get host(): MarkupHost {
    return this.#target.host;
  }

  /** Its cookies and storage are the user's own, so they are never cleared or set apart. */
  get sharesStorage(): boolean {
    return this.#page?.sharesStorage ?? false;
  }

  /** Its tab is the caller's own. */
  get isBorrowed(): boolean {
    return this.#page?.isBorrowed ?? false;
  }

  /** What only a page can do, such as `evaluate`. */
  get page(): PageTarget {
    this.#checkOpen();
    if (!this.#page) throw new InputError(`${this.spec} is not a page.`);
    return this.#page;
  }

  async tools({ signal }: library.Abortable = {}): Promise<ManifestTool[]> {
    await this.settled(signal);
    return asJson(listTools(this.host.frames()).map(toManifestTool));
  }

  gaps(): Gap[] {
    return this.masker.value(gapsOf(this.host.frames()));
  }

  async call(
    name: string,
    args: object = {},
    options: library.CallOptions = {},
  ): Promise<PublicRecord> {
    this.#checkOpen();
    const isListed = listTools(this.host.frames()).some((tool) => tool.name === name);
    if (!isListed) await this.settled(options.signal);
    const more = { settle: true, limitWaiting: true };
    const record = await this.callTool(name, asJson(args) as Json, { ...options, ...more });
    const { liveRecord } = await import('../core/calls/mask-record.ts');
    const { formatJson, toPublicRecord } = await import('../core/calls/public-record.ts');
    return JSON.parse(formatJson(toPublicRecord(liveRecord(this.masker, record)))) as PublicRecord;
  }

  async lint(options: library.LintOptions = {}): Promise<library.LintResult> {
    const { verdict, targets } = await lintWith(this, options);
    return asJson({ verdict, findings: toPublicFindings(targets[0]!), gaps: targets[0]!.gaps });
  }

  async check(options: SessionCheckOptions = {}): Promise<library.CheckResult> {
    const result = await (await import('./session-check.ts')).checkSession<Session>(this, options);
    options.signal?.throwIfAborted();
    return asJson({ ...result, findings: result.findings.map(withBareLocation) });
  }

  async goto(
    url: string,
    options: library.GotoOptions & { newDocument?: boolean; expectsTools?: boolean } = {},
  ): Promise<void> {
    this.masker.learnAddress(url);
    await this.page.goto(url, options);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#target.close());
  }

  /** Waits until no more tools are on their way. */
  async settled(signal?: AbortSignal): Promise<void> {
    this.#checkOpen();
    await this.host.settled(signal);
    signal?.throwIfAborted();
  }

  /** The way to call this session's tools. Ask for it again after a restart. */
  async pipeline(options: Partial<SessionPipelineOptions> = {}): Promise<Pipeline> {
    const { createPipeline } = await import('./pipeline.ts');
    const sourceMaps = (): Promise<SourceMaps> => this.#loadSourceMaps();
    const { caught: known, acceptsWrites, readRequests = [] } = this.#options;
    const caught: CaughtReads = {
      has: (key) => known.has(key),
      add: (key, severity) => acceptsWrites?.(nameInKey(key), severity) || known.add(key),
    };
    const own = { host: this.host, masker: this.masker, sourceMaps, caught };
    return createPipeline({ ...own, readRequests: () => readRequests, ...options });
  }

  /** Calls a tool as the user's own act, and gives the whole record. */
  async callTool(name: string, args: Json, options: ToolCallOptions = {}): Promise<CallRecord> {
    const { timeout = LIMITS.callTimeoutMs, validate = true, origin, ...request } = options;
    if (this.kind === 'file')
      throw new InputError(`${this.spec} describes tools, and cannot run them.`);
    checkRehearsal(options, this);
    const tool = findTool(this.host.frames(), name, origin);
    if (options.rehearse && (!options.isLast || this.sharesStorage)) {
      return rehearseInCopy(this, this.#earlier, { name, args }, options);
    }
    const pipeline = await this.pipeline({ timeoutMs: () => timeout });
    const call = { ...request, tool, args, caller: 'user' as const, skipValidation: !validate };
    if (options.rehearse) return rehearseToEnd(pipeline, call);
    this.#earlier.add(this.host, { name, args });
    return pipeline.call(call);
  }

  /** The target's contract as it is now, which is the JSON of `toolscope tools`. */
  async manifest(): Promise<Manifest> {
    const [tools, gaps] = [listTools(this.host.frames()), this.gaps()];
    const [actions] = await Promise.all([readActions(this.host), this.#learnSecrets()]);
    return this.masker.value(toManifest(tools, actions ?? this.#target.actions ?? [], gaps));
  }

  /** Everything that an audit reads of the target, as it is now. */
  async snapshot(): Promise<Snapshot> {
    const [markup] = await Promise.all([readMarkup(this.host), this.#learnSecrets()]);
    const trialHeader = this.#page?.trialHeader;
    return { frames: this.host.frames(), markup, actions: this.#target.actions, trialHeader };
  }

  /** Lints the target as it is now. The result is masked, and ready for any report. */
  async audit(grading: Grading, baseline?: ToolsFile): Promise<TargetResult> {
    const snapshot = {
      ...(await this.snapshot()),
      baseline,
      bareLoad: await bareLoadOf(this, grading),
    };
    const result = await auditTarget(this.spec, this.kind, snapshot, grading);
    const findings = result.findings.map(async (finding) => {
      const tool = registrationOf(finding, snapshot.frames);
      const location = tool && (await this.locate(tool));
      return location ? { ...finding, location } : finding;
    });
    return masked({ ...result, findings: await Promise.all(findings) }, this.masker);
  }

  /** The file and line of the project that registered a tool, where source maps tell. */
  async locate(tool: Registration): Promise<SourcePlace | undefined> {
    if (this.kind === 'file') return undefined;
    const place = await (await this.#loadSourceMaps()).registration(tool);
    return place && { ...place, excerpt: this.masker.value(place.excerpt) };
  }

  /** A fresh start, as for an eval case. The address may be relative to the target's. */
  async restart(url?: string, options?: library.GotoOptions): Promise<void> {
    this.#checkOpen();
    await this.#target.restart(url, options);
  }

  /** Loads a page again in the same tab, or a new copy of a module. Storage is kept. */
  async reload(url: string, signal?: AbortSignal): Promise<void> {
    if (!this.#page) return this.restart(undefined, { signal });
    // A rehearsed tab stays guarded, and may have stored made-up data, so it is replaced.
    if (this.host.guard?.isRehearsed) return this.restart(url, { signal });
    await this.page.goto(url, { newDocument: true, expectsTools: true, signal });
  }

  /** Another session beside this one: a new tab of the same browser, or a new copy of the module. */
  async fork(options: ForkOptions = {}): Promise<Session> {
    this.#checkOpen();
    return new Session(this.#spec, await this.#target.fork(options), this.#options);
  }

  /** A descriptor may repeat the login, which a test may have changed since the page loaded. */
  async #learnSecrets(): Promise<void> {
    if (this.kind === 'file') return;
    await learnLogin(this.masker, this.host, true);
    for (const tool of listTools(this.host.frames())) this.masker.learnTool(tool);
  }

  #loadSourceMaps(): Promise<SourceMaps> {
    const host = {
      frames: () => this.host.frames(),
      html: async (url: string) => this.host.html?.(url),
      // A module is its own one script.
      scripts: async () => this.host.scripts?.() ?? this.host.frames().map(({ url }) => url),
    };
    return (this.#sourceMaps ??= import('./sources.ts').then(({ projectSourceMaps }) =>
      projectSourceMaps(host, this.#page?.fetchSource),
    ));
  }

  #checkOpen(): void {
    if (this.#closing) throw new InputError('The session is closed.');
  }
}

/** A copy with only what JSON keeps, as a reader of the CLI's output gets it. */
function asJson<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}

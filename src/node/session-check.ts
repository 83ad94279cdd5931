import { Consent } from '../core/agent/consent.ts';
import { learnLogin } from '../core/calls/call-secrets.ts';
import type { CaughtReads } from '../core/calls/gate.ts';
import type { Pipeline } from '../core/calls/pipeline.ts';
import { Check } from '../core/runs/check/check.ts';
import type { PageCopy, PageToCheck } from '../core/runs/check/checked-page.ts';
import { INPUT_JOBS } from '../core/runs/check/inputs/jobs.ts';
import { CHECK_LIMITS, type CheckOptions as RunOptions } from '../core/runs/check/options.ts';
import { openPageCopy } from '../core/runs/check/page-copy.ts';
import { repeatCommand, shownInput, wayOf } from '../core/runs/check/repeat.ts';
import type { ToolHistory } from '../core/runs/check/tool-history.ts';
import { maskReport } from '../core/runs/check/report.ts';
import { checkRuleOf } from '../core/runs/check/all-rules.ts';
import { readConfig } from '../core/runs/config/config.ts';
import { InputError } from '../core/base/errors.ts';
import { LIMITS } from '../core/base/limits.ts';
import type { Masker } from '../core/secrets/masker.ts';
import type { Gap } from '../core/tools/gaps.ts';
import { listTools, type ToolHost } from '../core/tools/host.ts';
import type { FilePlace } from '../core/tools/source-place.ts';
import type { Tool } from '../core/tools/tool.ts';
import { explainNoTools } from '../core/tools/why-no-tools.ts';
import { RealWrites } from '../core/calls/trace/real-writes.ts';
import { withVerdict } from '../core/runs/report/verdict.ts';
import { timeLimited } from './deadline.ts';
import { findTool } from './find-tool.ts';
import type { TargetOptions } from './options.ts';
import type { SessionPipelineOptions } from './pipeline.ts';
import type { ForkOptions, TargetKind } from './target/target.ts';
import type { CheckOptions, CheckResult, GotoOptions } from './types.ts';

/** What a check needs of a `Session`. */
export interface Checkable<Self> {
  kind: TargetKind;
  host: ToolHost;
  pipeline(options: Partial<SessionPipelineOptions>): Promise<Pipeline>;
  goto(
    url: string,
    options: GotoOptions & { newDocument: boolean; expectsTools: boolean },
  ): Promise<void>;
  fork(options: ForkOptions): Promise<Self>;
  close(): Promise<void>;
  spec: string;
  masker: Masker;
  options: Pick<TargetOptions, 'submit' | 'cdp' | 'caught'>;
  settled(signal?: AbortSignal): Promise<void>;
  /** The tab is the caller's own, and must not be replaced. */
  isBorrowed: boolean;
  reload(url: string, signal?: AbortSignal): Promise<void>;
  restart(url?: string, options?: { signal?: AbortSignal }): Promise<void>;
  locate(tool: Tool): Promise<FilePlace | undefined>;
}

/** The library's options, and those that only Toolscope's own commands pass. */
export interface SessionCheckOptions
  extends
    CheckOptions,
    Partial<Pick<RunOptions, 'onWrites' | 'onProgress' | 'consent' | 'givenInputs' | 'only'>> {
  /** The browser is the user's own. */
  usersBrowser?: boolean;
  /** The page flags that a finding's `toolscope call` needs. */
  repeatFlags?: string[];
}

/** How a session got to the page that is checked, and whether that may be done again. */
export interface Visit<S> extends Pick<PageToCheck, 'reachedBy' | 'isUsersPage'> {
  /** Takes the page the rest of the way after each load, or rehearses that way in a copy. */
  enter?: (copy?: S) => Promise<unknown>;
  redirectsTo?: string;
}

/** One check, over the pages of one session or several. */
export class SessionCheck {
  readonly writes: RealWrites = new RealWrites();
  readonly #options: SessionCheckOptions;
  readonly #check: Check;
  readonly #places = new Map<Tool, FilePlace | undefined>();
  /** A check examines every read anew, since its code may have been mended since it was caught. */
  readonly #caught = new Set<string>();

  constructor(options: SessionCheckOptions) {
    const { rules = {}, accept = {}, tool = [] } = options;
    const { exclude = [], inputs: given } = options;
    const [count, inputs] = typeof given === 'object' ? [undefined, given] : [given, {}];
    const named = [tool].flat();
    checkNumbers({ ...options, inputs: count });
    const config = readConfig({ rules, accept, exclude, inputs }, 'The options of check()');
    this.#options = options;
    this.#check = new Check({
      ...options,
      ...config,
      inputs: count,
      givenInputs: options.givenInputs ?? config.inputs,
      jobs: timeLimited(INPUT_JOBS, CHECK_LIMITS.inputsMs),
      only: options.only ?? (named.length > 0 ? ({ name }) => named.includes(name) : undefined),
      consent: options.consent ?? realWritesOf(options),
    });
  }

  /** Checks the tools that a session has now. It resolves even if it is stopped. */
  async page<S extends Checkable<S>>(
    session: S,
    { enter, redirectsTo, ...visit }: Visit<S>,
  ): Promise<void> {
    const { timeout = CHECK_LIMITS.callTimeoutMs, signal } = this.#options;
    const url = visit.reachedBy?.url ?? session.spec;
    const address = session.kind === 'page' && !enter ? session.host.frames()[0]!.url : url;
    const caught: CaughtReads = {
      has: (key) => this.#caught.has(key),
      add: (key) => [this.#caught, session.options.caught].map((each) => each.add(key)),
    };
    const calls = { timeoutMs: () => timeout, caught, writes: this.writes };
    const after = (load: () => Promise<void>) => async (): Promise<void> => {
      await load();
      await enter?.();
      page.pipeline = await session.pipeline(calls);
    };
    const isServed = /^https?:/.test(address);
    const reachedBy = visit.reachedBy ?? { url: visit.isUsersPage ? address : url, after: [] };
    const openCopy = async (): Promise<PageCopy> => {
      if (session.kind !== 'page')
        throw new Error('a module runs in Node, where its writes cannot be held');
      const copied = await openPageCopy({
        make: () =>
          session.fork({ url: address, isolated: 'copy', submit: true, redirectsTo, signal }),
        enter: async (copy) => (
          await enter?.(copy),
          copy.pipeline({ ...calls, writes: undefined })
        ),
        reload: (copy) =>
          copy.goto(address, { newDocument: true, expectsTools: true, redirectsTo, signal }),
      });
      return Object.assign(copied, { reachedBy });
    };
    const page: PageToCheck = {
      isUsersPage: visit.isUsersPage,
      reachedBy,
      openCopy,
      reload: visit.isUsersPage ? undefined : after(() => session.reload(address, signal)),
      pipeline: await session.pipeline(calls),
      submitsForms: session.options.submit,
      restore: after(() => session.reload(address, signal)),
      replace: session.isBorrowed
        ? undefined
        : after(() => session.restart(session.kind === 'page' ? address : undefined, { signal })),
      isServerUp: isServed
        ? async () =>
            (await import('./web-server.ts')).answers(
              new URL('/', address).href,
              AbortSignal.timeout(LIMITS.pendingMs),
            )
        : undefined,
    };
    await this.#check.page(page);
    await learnLogin(session.masker, session.host, true);
    // The scripts of this page can be fetched only while its session is open.
    for (const { subject } of this.#check.report().findings) {
      if (!this.#places.has(subject)) this.#places.set(subject, await session.locate(subject));
    }
  }

  get histories(): ToolHistory[] {
    return this.#check.histories;
  }

  addGap(gap: Gap): void {
    this.#check.addGap(gap);
  }

  /** All that has been found so far. It is masked, and ready for any report. */
  result(masker: Masker): Omit<CheckResult, 'verdict'> {
    const { findings, gaps, seed, tools } = maskReport(masker, this.#check.report());
    return {
      findings: findings.map((finding) => {
        const { rule, severity, tool, message, answer, requests, evidence, alsoIn, subject } =
          finding;
        return {
          rule,
          severity,
          tool,
          message,
          args: shownInput(finding, masker),
          answer,
          requests,
          evidence,
          alsoIn,
          way: wayOf(finding),
          repeat: repeatCommand(finding, masker, this.#options.repeatFlags),
          fix: checkRuleOf(finding).fix,
          location: this.#places.get(subject),
        };
      }),
      gaps,
      seed,
      tools,
      writes: this.writes.list(masker),
    };
  }
}

/** Checks one session, as it is now. If it is stopped, the result says so in a gap. */
export async function checkSession<S extends Checkable<S>>(
  session: S,
  options: SessionCheckOptions,
  visit: Visit<S> = { isUsersPage: true },
): Promise<CheckResult> {
  if (session.kind === 'file') {
    throw new InputError(`${session.spec} describes tools, and cannot run them.`);
  }
  const check = new SessionCheck({ usersBrowser: session.options.cdp !== undefined, ...options });
  await session.settled(options.signal);
  const frames = session.host.frames();
  for (const name of [options.tool ?? []].flat()) findTool(frames, name);
  if (listTools(frames).length === 0) {
    const message = ['There are no tools to check.', ...explainNoTools(frames)].join(' ');
    check.addGap({ message, unfinished: true });
  }
  await check.page(session, visit);
  return withVerdict(check.result(session.masker), options);
}

/** Approves the writes that a check may really make. */
export function realWritesOf({
  yes,
  allowIrreversible,
  usersBrowser,
  tool = [],
}: SessionCheckOptions): Consent {
  return new Consent({
    yes,
    allowIrreversible: yes && allowIrreversible,
    named: [tool].flat(),
    usersBrowser,
    madeUp: true,
  });
}

function checkNumbers({ seed, inputs, timeout }: CheckOptions & { inputs?: number }): void {
  for (const [name, value, least, most] of [
    ['seed', seed, 0, CHECK_LIMITS.highestSeed],
    ['inputs', inputs, 1, CHECK_LIMITS.mostInputs],
    ['timeout', timeout, 1, 2 ** 31 - 1],
  ] as const) {
    if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most)) {
      throw new InputError(`"${name}" must be a whole number from ${least} to ${most}.`);
    }
  }
}

import { checkWriteApproval, whyUnapproved } from '../core/agent/generated-writes.ts';
import type { Pipeline, PipelineOptions } from '../core/calls/pipeline.ts';
import { Check } from '../core/check/check.ts';
import type { PageToCheck } from '../core/check/checked-page.ts';
import { INPUT_JOBS } from '../core/check/inputs/jobs.ts';
import { CHECK_LIMITS, type CheckOptions as RunOptions } from '../core/check/options.ts';
import { repeatCommand, shownArguments } from '../core/check/repeat.ts';
import { maskReport } from '../core/check/report.ts';
import { checkRuleOf } from '../core/check/all-rules.ts';
import { readConfig } from '../core/config/config.ts';
import { InputError } from '../core/errors.ts';
import { Masker } from '../core/secrets/masker.ts';
import { listTools, type ToolHost } from '../core/tools/host.ts';
import type { FilePlace } from '../core/tools/source-place.ts';
import type { Tool } from '../core/tools/tool.ts';
import { explainNoTools } from '../core/tools/why-no-tools.ts';
import { timeLimited } from './deadline.ts';
import { findTool } from './find-tool.ts';
import type { SessionOptions } from './options.ts';
import type { TargetKind } from './target/target.ts';
import type { CheckOptions, CheckResult } from './types.ts';

/** What a check needs of a `Session`. */
export interface Checkable {
  kind: TargetKind;
  spec: string;
  host: ToolHost;
  masker: Masker;
  options: Pick<SessionOptions, 'submit' | 'cdp'>;
  settled(signal?: AbortSignal): Promise<void>;
  pipeline(options: Pick<PipelineOptions, 'timeoutMs'> & { masker: Masker }): Promise<Pipeline>;
  reload(url: string, signal?: AbortSignal): Promise<void>;
  locate(tool: Tool): Promise<FilePlace | undefined>;
}

/** The library's options, and those that only Toolscope's own commands pass. */
export interface SessionCheckOptions
  extends CheckOptions, Partial<Pick<RunOptions, 'onWrites' | 'onProgress' | 'whyUnapproved'>> {
  /** The page flags that a finding's `toolscope call` needs. */
  repeatFlags?: string[];
}

/** How a session got to the page that is checked, and whether that may be done again. */
export interface Visit extends Pick<PageToCheck, 'reachedBy' | 'isUsersPage'> {
  /** Takes the page the rest of the way after each load. */
  enter?: () => Promise<unknown>;
}

/** One check, over the pages of one session or several. */
export class SessionCheck {
  readonly #options: SessionCheckOptions;
  readonly #check: Check;
  readonly #places = new Map<Tool, FilePlace | undefined>();
  #usersBrowser = false;

  constructor(options: SessionCheckOptions) {
    const { yes, allowIrreversible, rules = {}, accept = {}, tool = [] } = options;
    const named = [tool].flat();
    checkNumbers(options);
    checkWriteApproval(options);
    this.#options = options;
    this.#check = new Check({
      ...options,
      ...readConfig({ rules, accept }, 'The options of check()'),
      jobs: timeLimited(INPUT_JOBS, CHECK_LIMITS.inputsMs),
      only: named.length > 0 ? ({ name }) => named.includes(name) : undefined,
      whyUnapproved:
        options.whyUnapproved ??
        ((...call) =>
          whyUnapproved(...call, {
            yes,
            allowIrreversible,
            named,
            usersBrowser: this.#usersBrowser,
          })),
    });
  }

  /** Checks the tools that a session has now. It resolves even if it is stopped. */
  async page(session: Checkable, { enter, ...visit }: Visit): Promise<void> {
    const { timeout = CHECK_LIMITS.callTimeoutMs, signal } = this.#options;
    const url = visit.reachedBy?.url ?? session.spec;
    const address = session.kind === 'page' && !enter ? session.host.frames()[0]!.url : url;
    // Made-up passwords are ordinary words, which the session must not go on masking.
    const calls = { timeoutMs: () => timeout, masker: new Masker() };
    const page: PageToCheck = {
      reachedBy: { url: visit.isUsersPage ? address : url, after: [] },
      ...visit,
      pipeline: await session.pipeline(calls),
      submitsForms: session.options.submit,
      async restore() {
        await session.reload(address, signal);
        await enter?.();
        page.pipeline = await session.pipeline(calls);
      },
    };
    this.#usersBrowser = session.options.cdp !== undefined;
    await this.#check.page(page);
    // The scripts of this page can be fetched only while its session is open.
    for (const { subject } of this.#check.report().findings) {
      if (!this.#places.has(subject)) this.#places.set(subject, await session.locate(subject));
    }
  }

  addGap(message: string): void {
    this.#check.addGap(message);
  }

  /** All that has been found so far. It is masked, and ready for any report. */
  result(masker: Masker): CheckResult {
    const { findings, gaps, seed, tools } = maskReport(masker, this.#check.report());
    return {
      findings: findings.map((finding) => {
        const { rule, severity, tool, message, evidence, subject } = finding;
        return {
          rule,
          severity,
          tool,
          message,
          args: shownArguments(finding, masker),
          evidence,
          repeat: repeatCommand(finding, masker, this.#options.repeatFlags),
          fix: checkRuleOf(finding).fix,
          location: this.#places.get(subject),
        };
      }),
      gaps,
      seed,
      tools,
    };
  }
}

/** Checks one session, as it is now. If it is stopped, the result says so in a gap. */
export async function checkSession(
  session: Checkable,
  options: SessionCheckOptions,
  visit: Visit = { isUsersPage: true },
): Promise<CheckResult> {
  if (session.kind === 'file') {
    throw new InputError(`${session.spec} describes tools, and cannot run them.`);
  }
  const check = new SessionCheck(options);
  await session.settled(options.signal);
  const frames = session.host.frames();
  for (const name of [options.tool ?? []].flat()) findTool(frames, name);
  if (listTools(frames).length === 0) {
    check.addGap(['There are no tools to check.', ...explainNoTools(frames)].join(' '));
  }
  await check.page(session, visit);
  return check.result(session.masker);
}

function checkNumbers({ seed, inputs, timeout }: CheckOptions): void {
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

import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { nearest } from '../core/base/nearest.ts';
import { listTools } from '../core/tools/host.ts';
import { until } from '../core/tools/until.ts';
import { explainNoTools } from '../core/tools/why-no-tools.ts';
import { duration } from '../core/base/text.ts';
import { checkReport } from '../core/runs/check/check-report.ts';
import { lintReport } from '../core/runs/lint/lint-report.ts';
import { lintWith } from '../node/reports/lint-result.ts';
import { checkSession } from '../node/session-check.ts';
import { plainLine } from '../core/base/plain.ts';
import type { CheckOptions, LintOptions, Session } from '../node/types.ts';
import { compareWithSnapshot } from './contract-snapshot.ts';
import { outcomeOf, sessionOf, verdictWithReport } from './verdict.ts';

export type PassLintOptions = LintOptions;
export type PassCheckOptions = CheckOptions;

export interface ContractOptions {
  /** Also fails on a change that breaks no caller, such as a new tool. */
  exact?: boolean;
}

const MAX_NAMES = 30;

export const matchers = {
  /** Retries until the page has the tool or, with `not`, until it has settled without it. */
  async toHaveTool(
    this: ExpectMatcherState,
    received: Session,
    name: string,
    { timeout = this.timeout }: { timeout?: number } = {},
  ): Promise<MatcherReturnType> {
    const session = sessionOf(received, 'toHaveTool');
    const names = (): string[] => listTools(session.host.frames()).map((tool) => tool.name);
    // As in Playwright, 0 means no limit.
    const limit = timeout > 0 ? AbortSignal.timeout(timeout) : new AbortController().signal;
    const isAsExpected = (): boolean => names().includes(name) !== this.isNot;
    do {
      await until(session.host, isAsExpected, limit);
      // A page that is still loading has no tools yet, which must not pass for their absence.
      if (this.isNot) await session.host.settled(limit);
    } while (!isAsExpected() && !limit.aborted);

    const found = names();
    const near = this.isNot ? undefined : nearest(name, found);
    const shown = found.slice(0, MAX_NAMES).join(', ') + (found.length > MAX_NAMES ? ', …' : '');
    const lines = [
      `Expected: ${this.isNot ? 'no' : 'a'} tool named "${name}", within ${duration(timeout)}`,
      `Received: ${shown || 'no tools'}`,
      ...(near ? [`Did you mean "${near}"?`] : []),
      ...(found.length === 0 ? explainNoTools(session.host.frames()) : []),
      ...session.host
        .frames()
        .flatMap(({ refusals }) =>
          refusals
            .filter((each) => each.name === name)
            .map(({ reason }) => `Registering it was refused. ${reason}`),
        ),
      ...session.gaps().map(({ message }) => message),
    ];
    const text = session.masker.text(lines.map(plainLine).join('\n'));
    const target = {
      spec: session.masker.text(session.spec),
      kind: session.kind,
      toolNames: found,
    };
    const report = lintReport([{ ...target, findings: [], gaps: [], failure: text }], {
      preset: 'recommended',
    });
    return verdictWithReport(this, 'toHaveTool', session, {
      pass: found.includes(name),
      text,
      report,
    });
  },

  /** Fails on an error, as `toolscope lint` does. */
  async toPassLint(
    this: ExpectMatcherState,
    received: Session,
    options: PassLintOptions = {},
  ): Promise<MatcherReturnType> {
    const session = sessionOf(received, 'toPassLint');
    return verdictWithReport(
      this,
      'toPassLint',
      session,
      outcomeOf(await lintWith(session, options)),
    );
  },

  /** Calls the tools with made-up input, and fails on an error, as `toolscope check` does. */
  async toPassCheck(
    this: ExpectMatcherState,
    received: Session,
    options: PassCheckOptions = {},
  ): Promise<MatcherReturnType> {
    const session = sessionOf(received, 'toPassCheck');
    const report = checkReport(
      await checkSession<typeof session>(session, options),
      { spec: session.masker.text(session.spec) },
      options,
    );
    options.signal?.throwIfAborted();
    return verdictWithReport(this, 'toPassCheck', session, outcomeOf(report));
  },

  /** Fails on a change that would break a caller of the contract in the snapshot file. */
  async toMatchContract(
    this: ExpectMatcherState,
    received: Session,
    name?: string | ContractOptions,
    options: ContractOptions = typeof name === 'object' ? name : {},
  ): Promise<MatcherReturnType> {
    const session = sessionOf(received, 'toMatchContract');
    const file = typeof name === 'string' ? name : undefined;
    const outcome = await compareWithSnapshot(session, file, {
      ...options,
      mayWrite: !this.isNot,
    });
    return verdictWithReport(this, 'toMatchContract', session, outcome);
  },
};

import type { Gap } from '../../tools/gaps.ts';

export type Verdict = 'pass' | 'fail';

/** What every run has, whether it is of `tools`, `lint`, `check`, `map` or evals. */
export interface Outcome {
  findings?: readonly { severity: string }[];
  gaps: readonly Gap[];
  /** Why the run fails, whatever its findings are. */
  failure?: string;
}

export interface GapRule {
  /** The user's choice. It cannot make a run pass that did not finish. */
  failOnGaps?: boolean;
  /** The run covers the config's app, where a gap fails unless the user's own flags caused it. */
  isConfigsApp?: boolean;
}

/** The one judge of a run, from which the exit status and the matchers follow. */
export function verdictOf(
  { findings = [], gaps, failure }: Outcome,
  { failOnGaps, isConfigsApp = false }: GapRule = {},
): Verdict {
  const fails =
    failure !== undefined ||
    findings.some(({ severity }) => severity === 'error') ||
    gaps.some(
      ({ unfinished, intended }) => unfinished ?? failOnGaps ?? (isConfigsApp && !intended),
    );
  return fails ? 'fail' : 'pass';
}

export type Judged<T extends Outcome = Outcome> = T & { verdict: Verdict };

export function withVerdict<T extends Outcome>(outcome: T, rule?: GapRule): Judged<T> {
  return { ...outcome, verdict: verdictOf(outcome, rule) };
}

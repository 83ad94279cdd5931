import type { Tool } from '../../tools/tool.ts';
import { CHECK_RULES } from './all-rules.ts';
import type { EarlierCall, Halt } from './checked-page.ts';
import type { Attempt, CheckRule, Observation } from './rule.ts';

/** A fault, and the call that shows it best. */
export interface Case {
  observation: Observation;
  attempt: Attempt;
  /** The page on which to repeat it, and the calls to make there first. */
  url: string;
  after: EarlierCall[];
  /** The evidence of other calls that show the same fault. */
  others: Set<string>;
}

const MOST_OTHERS = 4;

/** What the check has learnt about one tool, on any page. */
export class ToolHistory {
  readonly tool: Tool;
  readonly cases: Map<CheckRule, Case> = new Map();
  calls = 0;
  /** The calls that count against the limit for a write. */
  writeCalls = 0;
  /** The calls with valid input that succeeded. */
  successes = 0;
  /** What it first answered to valid input, and the requests that failed then. */
  firstFailure?: { answer?: string; requests: string[] };
  /** It is marked as a read, and seemed to write. */
  isCaught = false;
  /** The guard answered one of its calls in the server's place. */
  wasHeld = false;
  /** All its inputs have been tried. */
  isFinished = false;
  /** Why they have not. */
  halt?: Halt;

  constructor(tool: Tool) {
    this.tool = tool;
  }

  /** Judges an attempt by these rules. For each, the first of its most severe cases is kept. */
  judge(
    attempt: Attempt,
    place: () => Pick<Case, 'url' | 'after'>,
    rules: readonly CheckRule[] = CHECK_RULES,
  ): void {
    for (const rule of rules) {
      const observation = rule.judge(attempt);
      if (!observation) continue;
      const known = this.cases.get(rule);
      if (!known || (observation.severity === 'error' && known.observation.severity !== 'error')) {
        this.cases.set(rule, { observation, attempt, ...place(), others: new Set() });
      } else if (rule.shrinks && known.observation.message === observation.message) {
        for (const line of observation.evidence) {
          if (known.others.size < MOST_OTHERS) known.others.add(line);
        }
      }
    }
  }
}

import type { Outgoing } from '../../calls/guard/outgoing.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { Tool } from '../../tools/tool.ts';
import type { EarlierCall, Halt } from './checked-page.ts';
import { SeenEffects } from './seen-effects.ts';
import type { Attempt, CheckRule, Observation } from './rule.ts';

/** How to make a call again on a new page. */
export interface Way {
  url: string;
  /** The calls that lead to the page's route, and then those that the call itself needs. */
  entering: EarlierCall[];
  after: EarlierCall[];
  /** The arguments that come from the results of those calls. */
  references: JsonObject;
}

/** A fault, and the call that shows it best. */
export interface Case {
  observation: Observation;
  attempt: Attempt;
  way: Way;
  /** The evidence of other calls that show the same fault. */
  others: Set<string>;
  /** Its page had been sent invalid input, by this call or an earlier one that may have been the cause. */
  followsInvalid?: boolean;
  /** It has been shrunk and tried on a new page, or needs neither. */
  isSettled?: boolean;
}

const MOST_OTHERS = 4;
const MOST_ANSWERS = 20;

/** What the check has learnt about one tool, on any page. */
export class ToolHistory {
  readonly tool: Tool;
  readonly cases: Map<CheckRule, Case> = new Map();
  readonly seen: SeenEffects = new SeenEffects();
  /** Calls that succeeded with different answers: those that a server answered, and those that the guard did. */
  readonly answers: Record<'real' | 'madeUp', Attempt[]> = { real: [], madeUp: [] };
  calls = 0;
  /** The calls that count against the limit for a write. */
  writeCalls = 0;
  /** The calls with valid input that succeeded. */
  successes = 0;
  /** The calls with valid input that asked a server, those that it turned away unseen, and those of them with a 429. */
  readonly traffic = { asked: 0, turnedAway: 0, limited: 0 };
  /** What it first answered to valid input, and the requests that failed then. */
  firstFailure?: { answer?: string; requests: string[] };
  /** Its first success or, until there is one, its first valid call. */
  firstCall?: Pick<Case, 'attempt' | 'way'>;
  /** A valid input that is likely to work again, and the request with which it does its work. */
  base?: JsonObject;
  request?: Outgoing;
  /** It is marked as a read, and seemed to write. */
  isCaught = false;
  /** It was not approved, and so was only rehearsed. */
  isRehearsed = false;
  /** The guard answered one of its calls in the server's place. */
  wasHeld = false;
  /** All its inputs have been tried. */
  isFinished = false;
  /** Why they have not. */
  halt?: Halt;

  constructor(tool: Tool) {
    this.tool = tool;
  }

  /** Once a call has been seen to act, one that did nothing was probably refused, in whatever words. */
  keepAnswer(kind: keyof ToolHistory['answers'], attempt: Attempt): void {
    const { real, madeUp } = this.answers;
    const hasAnyActed = [...real, ...madeUp].some(hasActed);
    if (hasAnyActed && !hasActed(attempt)) return;
    if (!hasAnyActed && hasActed(attempt)) real.length = madeUp.length = 0;
    const kept = this.answers[kind];
    const isNew = !kept.some(({ record }) => record.result === attempt.record.result);
    if (isNew && kept.length < MOST_ANSWERS) kept.push(attempt);
  }

  /** For each rule, the first of its most severe cases is kept. */
  add(
    rule: CheckRule,
    found: Pick<Case, 'observation' | 'attempt'>,
    rest: () => Omit<Case, 'observation' | 'attempt' | 'others'>,
  ): void {
    const known = this.cases.get(rule);
    if (!known || weightOf(found) > weightOf(known)) {
      this.cases.set(rule, { ...found, ...rest(), others: new Set() });
    } else if (rule.shrinks && known.observation.message === found.observation.message) {
      for (const line of found.observation.evidence) {
        if (known.others.size < MOST_OTHERS) known.others.add(line);
      }
    }
  }
}

/** Whether a call sent or stored anything. */
export function hasActed({ record: { trace } }: Attempt): boolean {
  return [...(trace?.requests ?? []), ...(trace?.storage ?? [])].some(({ unsure }) => !unsure);
}

/** A wrong value can be followed to where it arrives, which a missing one cannot. */
function weightOf({ observation, attempt }: Pick<Case, 'observation' | 'attempt'>): number {
  const canBeFollowed = attempt.isLikeSuccess && attempt.broken?.keyword !== 'required';
  return 2 * Number(observation.severity === 'error') + Number(Boolean(canBeFollowed));
}

import { clip } from '../../../base/text.ts';
import { EVAL_LIMITS } from '../limits.ts';
import { isConstraint } from './constraint.ts';
import type { Exact, ExactObject } from './exact.ts';

/** The conversation so far. Its calls are history: they are neither run nor scored. */
export type EvalMessage =
  | { type: 'message'; role: 'user' | 'model'; content: string }
  | { type: 'functioncall'; name: string; arguments: ExactObject }
  | { type: 'functionresponse'; name: string; response: Exact };

export interface ExpectedCall {
  kind: 'call';
  functionName: string;
  /** Absent: anything. */
  arguments?: ExactObject;
  /** Absent: anything. `null` expects null. */
  result?: Exact;
  mockOutput?: Exact;
  optional: boolean;
}

export interface ExpectedGroup {
  kind: 'ordered' | 'unordered';
  members: Expectation[];
}

export type Expectation = ExpectedCall | ExpectedGroup;

export const ASSERTION_KINDS = ['exists', 'count', 'text', 'attribute'] as const;

/** One of a case's `assertions`. The text and the attribute are those of the first element. */
export interface Assertion {
  selector: string;
  kind: (typeof ASSERTION_KINDS)[number];
  attribute?: string;
  /** A value, or a matcher. */
  expected: Exact;
}

export interface EvalCase {
  /** The case's own name, or else its first message, or else its number. */
  name: string;
  /** The page on which it starts, relative to the target. By default the target itself. */
  url?: string;
  messages: EvalMessage[];
  /** The file's `expectedCall`. With no members, no tool may be called. */
  expected: ExpectedGroup;
  /** What the page must show once the calls are made. */
  assertions?: Assertion[];
  /** It has assertions and no `expectedCall`, so only the end counts. */
  allowsAnyCalls?: true;
}

/** Whether a matcher requires an exact value at this path. */
export function givesValueAt(
  matcher: Exact | undefined,
  [key, ...rest]: readonly string[],
): boolean {
  if (typeof matcher !== 'object' || matcher === null) {
    return key === undefined && matcher !== undefined;
  }
  if (isConstraint(matcher)) return Object.hasOwn(matcher, '$eq');
  const isGiven = key !== undefined && Object.hasOwn(matcher, key);
  return isGiven && givesValueAt((matcher as ExactObject)[key], rest);
}

/** The calls with which a run may begin. */
export function openingCalls(expectation: Expectation): ExpectedCall[] {
  if (expectation.kind === 'call') return [expectation];
  const { kind, members } = expectation;
  const firstRequired = members.findIndex((member) => requiredCalls(member).length > 0);
  const isInOrder = kind === 'ordered' && firstRequired >= 0;
  return (isInOrder ? members.slice(0, firstRequired + 1) : members).flatMap(openingCalls);
}

export function requiredCalls(expectation: Expectation): ExpectedCall[] {
  return callsOf(expectation).filter(({ optional }) => !optional);
}

/** The calls of an expectation, in the order of the file. */
export function callsOf(expectation: Expectation): ExpectedCall[] {
  return expectation.kind === 'call' ? [expectation] : expectation.members.flatMap(callsOf);
}

/** Reports identify a case by its name, so this cut must stay where it is between releases. */
export function clipName(name: string): string {
  return clip(name, EVAL_LIMITS.nameChars + '…'.length);
}

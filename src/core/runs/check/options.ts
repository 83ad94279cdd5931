import type { Consent } from '../../agent/consent.ts';
import type { Level } from '../report/finding.ts';
import type { GivenInputs } from '../../tools/schema/given-inputs.ts';
import type { Tool } from '../../tools/tool.ts';
import type { InputJobs } from './inputs/jobs.ts';

export const CHECK_LIMITS = {
  seed: 1,
  highestSeed: 2 ** 32,
  /** The inputs for each read. */
  inputs: 50,
  mostInputs: 1000,
  /** All calls of one write, whatever they are for. */
  writeCalls: 30,
  /** The calls that may be spent on making the input of one finding smaller. */
  shrinkCalls: 30,
  /** How often the page is loaded again for one tool, which may leave it at every call. */
  restores: 15,
  callTimeoutMs: 10_000,
  /** The time limit for making the inputs of one tool. */
  inputsMs: 3000,
  /** Longer than the tick of a clock that shows seconds. */
  calmMs: 1200,
  /** A page that polls has caught up with a write by then. */
  catchUpMs: 3000,
} as const;

export interface CheckProgress {
  tool: string;
  /** The tools of this page that have been checked, and all that will be. */
  done: number;
  total: number;
  calls: number;
}

export interface CheckOptions {
  jobs: InputJobs;
  /** Approves the real writes. Every other tool is rehearsed. */
  consent: Consent;
  /** Irreversible tools are rehearsed too. */
  allowIrreversible?: boolean;
  /** Why an irreversible tool is not rehearsed, in words that follow its name, where there is no flag to name. */
  unapproved?: string;
  /** Picks the tools to check. Other reads are still called, for their ids and to see changes. */
  only?: (tool: Tool) => boolean;
  /** Patterns of the tools and the paths that get no call at all. */
  exclude?: readonly string[];
  givenInputs?: GivenInputs;
  seed?: number;
  inputs?: number;
  calmMs?: number;
  catchUpMs?: number;
  /** The severities that the config sets, by rule. */
  rules?: Readonly<Record<string, Level>>;
  /** The rules whose warnings the config accepts, by the name of the tool. */
  accept?: Readonly<Record<string, readonly string[]>>;
  signal?: AbortSignal;
  /** Gets the writes that are about to be called, before the first of them is. */
  onWrites?: (names: string[]) => void;
  onProgress?: (progress: CheckProgress) => void;
}

export function isAccepted(
  { accept = {} }: Pick<CheckOptions, 'accept'>,
  tool: string,
  rule: string,
): boolean {
  return Object.hasOwn(accept, tool) && accept[tool]!.includes(rule);
}

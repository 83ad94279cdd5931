import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { HeldAnswer } from '../../tools/guarding.ts';
import type { Tool } from '../../tools/tool.ts';
import type { RuleText, Severity } from '../report/finding.ts';
import type { InvalidInput } from './inputs/jobs.ts';
import type { CheckRuleId } from './rule-ids.ts';
import type { Change } from './watched-reads.ts';

/** One call that the check made, and all that was gathered about it. */
export interface Attempt {
  tool: Tool;
  /** As they were planned. The record's have a fresh `idempotencyKey`. */
  args: JsonObject;
  record: CallRecord;
  /** How the arguments break the schema. Absent for valid ones. */
  broken?: Pick<InvalidInput, 'keyword' | 'problem'>;
  /** The answers of other reads that changed with this call. `proven`: it cannot be chance. */
  changed?: { changes: Change[]; proven: boolean };
  /** Other reads show what the tool's real call does, and showed nothing for this one. */
  cleared?: boolean;
  /** The earlier call whose `idempotencyKey` this one repeats. */
  repeats?: CallRecord;
  /** Whether it answered as the tool does on success. Absent while no success is known. */
  isLikeSuccess?: boolean;
  /** That success came of a made-up answer in which the tool missed something, so it may be a failure. */
  isSuccessInDoubt?: boolean;
  /** Where its invalid value was seen to arrive. */
  arrivals?: Arrival[];
  /** What its requests were answered with, on purpose. */
  fault?: HeldAnswer;
}

export interface Arrival {
  at: 'server' | 'storage' | 'page';
  evidence: string;
}

/** What a rule saw in one attempt. */
export interface Observation {
  severity: Severity;
  /** The tool that is at fault, where that is not the one that was called. */
  about?: string;
  message: string;
  evidence: string[];
  /** The same for each tool that has the fault from the same line of code. */
  cause?: string;
}

export interface CheckRule extends RuleText {
  id: CheckRuleId;
  /** The highest severity that it gives. */
  severity: Observation['severity'];
  /** Smaller input may be tried, since showing the fault again is quick and writes nothing more. */
  shrinks: boolean;
  /** Absent from a rule that takes several calls, whose step reports it. */
  judge?(attempt: Attempt): Observation | undefined;
}

/** A rule that one call can show. */
export type CallRule = CheckRule & Required<Pick<CheckRule, 'judge'>>;

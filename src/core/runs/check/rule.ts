import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { Tool } from '../../tools/tool.ts';
import type { RuleText } from '../report/finding.ts';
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
}

/** What a rule saw in one attempt. */
export interface Observation {
  severity: 'error' | 'warning';
  /** The tool that is at fault, where that is not the one that was called. */
  about?: string;
  message: string;
  evidence: string[];
}

export interface CheckRule extends RuleText {
  id: CheckRuleId;
  /** The highest severity that it gives. */
  severity: Observation['severity'];
  /** Smaller input may be tried, since showing the fault again is quick and writes nothing more. */
  shrinks: boolean;
  judge(attempt: Attempt): Observation | undefined;
}

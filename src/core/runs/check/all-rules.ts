import type { CheckRuleId } from './rule-ids.ts';
import type { CheckRule } from './rule.ts';
import {
  acceptsInvalid,
  hiddenFailure,
  noAnswer,
  registrationRefused,
  throws,
} from './rules/failures.ts';
import { outputMismatch, resultTooLarge, secretInResult } from './rules/results.ts';
import { dryRunWrites, notIdempotent, readWrites } from './rules/writes.ts';

export const CHECK_RULES: readonly CheckRule[] = [
  readWrites,
  dryRunWrites,
  notIdempotent,
  acceptsInvalid,
  throws,
  outputMismatch,
  hiddenFailure,
  registrationRefused,
  noAnswer,
  resultTooLarge,
  secretInResult,
];

export function checkRuleOf({ rule }: { rule: CheckRuleId }): CheckRule {
  return CHECK_RULES.find(({ id }) => id === rule)!;
}

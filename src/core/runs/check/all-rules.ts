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
import {
  effectUndeclared,
  ignoresCancel,
  serverAllows,
  stalePage,
  unknownId,
  unmarkedContent,
  valueRefused,
} from './rules/sequences.ts';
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
  valueRefused,
  stalePage,
  unknownId,
  unmarkedContent,
  ignoresCancel,
  serverAllows,
  effectUndeclared,
];

export function checkRuleOf({ rule }: { rule: CheckRuleId }): CheckRule {
  return CHECK_RULES.find(({ id }) => id === rule)!;
}

/** Public: config files and reports name these. */
export const CHECK_RULE_IDS = [
  'read-writes',
  'dry-run-writes',
  'not-idempotent',
  'accepts-invalid',
  'throws',
  'output-mismatch',
  'hidden-failure',
  'registration-refused',
  'no-answer',
  'result-too-large',
  'secret-in-result',
  'value-refused',
  'stale-page',
  'unknown-id',
  'unmarked-content',
  'ignores-cancel',
  'server-allows',
  'effect-undeclared',
] as const;

export type CheckRuleId = (typeof CHECK_RULE_IDS)[number];

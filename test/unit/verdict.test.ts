import { expect, test } from 'vitest';
import { verdictOf } from '../../src/core/runs/report/verdict.ts';

const RULES = [
  {},
  { isConfigsApp: true },
  { failOnGaps: true },
  { isConfigsApp: true, failOnGaps: false },
];
const gap = (fields) => ({ gaps: [{ message: 'Missed', ...fields }] });

// The verdicts are for a named target, the config's app, --fail-on-gaps and --no-fail-on-gaps.
test.for([
  ['a warning', { findings: [{ severity: 'warning' }] }, 'pass pass pass pass'],
  ['an error', { findings: [{ severity: 'error' }] }, 'fail fail fail fail'],
  ['a failure', { failure: 'A route could not be read.' }, 'fail fail fail fail'],
  ['a gap', gap(), 'pass fail fail pass'],
  ['a gap that was intended', gap({ intended: true }), 'pass pass fail pass'],
  ['no end', gap({ unfinished: true }), 'fail fail fail fail'],
])('the verdicts on a run with %s', ([, outcome, verdicts]) => {
  expect(RULES.map((rule) => verdictOf({ gaps: [], ...outcome }, rule)).join(' ')).toBe(verdicts);
});

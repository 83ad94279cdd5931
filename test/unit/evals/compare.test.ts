import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  adviceOn,
  compareResults,
  compareTotals,
  totalText,
} from '../../../src/core/runs/evals/report/compare.ts';
import { rateText } from '../../../src/core/runs/evals/report/rate.ts';
import { intervalOf, pValueOf } from '../../../src/core/runs/evals/report/statistics.ts';
import { scoring } from './support.ts';

const outage = { status: 'failed', cause: 'provider', rows: [], durationMs: 1 };
const tally = (passes, scored) => ({ passes, scored });
const compare = (before, after, options?) =>
  compareResults([scoring('a', ...before)], [scoring('a', ...after)], options)[0];

test.for([
  [4, 5, '80% (38–96%)'],
  [5, 5, '100% (57–100%)'],
  [0, 1, '0% (0–79%)'],
  [999, 1000, '99% (99–99%)'],
  [0, 0, 'not judged'],
])('%i passes in %i runs read as %s', ([passes, scored, text]) => {
  expect(rateText(tally(passes, scored))).toBe(text);
});

test('an interval holds its rate, and stays between none and all', () => {
  const holds = (passes, failures) => {
    const { low, high } = intervalOf(tally(passes, passes + failures));
    const rate = passes / (passes + failures);
    return low >= 0 && low <= rate && rate <= high && high <= 1 && low < high;
  };
  fc.assert(fc.property(fc.nat(500), fc.integer({ min: 1, max: 500 }), holds), { seed: 1 });
});

test('the chance of a difference is that of dealing out the passes at random', () => {
  expect(pValueOf([[tally(0, 4), tally(4, 4)]])).toBeCloseTo(2 / 70, 9);
  expect(pValueOf([[tally(5, 5), tally(1, 5)]])).toBeCloseTo(10 / 210, 9);
  // With one run on each side, each changed case is a toss of a coin.
  expect(pValueOf(Array(6).fill([tally(1, 1), tally(0, 1)]))).toBeCloseTo(2 / 64, 9);
});

test.for([
  [[5, 5], [4, 5], 'unclear'],
  [[1, 1], [0, 1], 'unclear'],
  [[0, 3], [3, 3], 'unclear'],
  [[0, 4], [4, 4], 'better'],
  [[5, 5], [1, 5], 'worse'],
  [[95, 100], [80, 100], 'worse'],
  [[1, 2], [5, 10], 'same'],
])('from %j to %j passes in runs is %s', ([before, after, change]) => {
  expect(compare(before, after).change).toBe(change);
});

test('a case whose rate has not changed is called better or worse less than 1 time in 20', () => {
  const chanceOf = (passes, runs, rate) =>
    runs === 0
      ? Number(passes === 0)
      : rate * chanceOf(passes - 1, runs - 1, rate) + (1 - rate) * chanceOf(passes, runs - 1, rate);
  const counts = [...Array(11).keys()];
  const alarms = counts
    .flatMap((before) => counts.map((after) => [before, after]))
    .filter(([before, after]) => /better|worse/.test(compare([before, 10], [after, 10]).change));
  for (const rate of [0.2, 0.5, 0.9]) {
    const chances = alarms.map(
      ([one, other]) => chanceOf(one, 10, rate) * chanceOf(other, 10, rate),
    );
    expect(chances.reduce((sum, chance) => sum + chance)).toBeLessThan(0.05);
  }
});

test('an unclear change says how many more runs would tell, and that many do', () => {
  const unclear = compare([5, 5], [4, 5]);
  expect(adviceOn(unclear)).toBe(
    'If these rates hold, about 23 more runs on each side would tell (28 in all).',
  );
  expect(compare([28, 28], [22, 28]).change).toBe('worse');
  expect(compare([1, 1], [0, 1])).toMatchObject({ runsNeeded: 4, moreRuns: 3 });
  expect(adviceOn(compare([26, 50], [25, 50]))).toContain('Even 100 runs would not tell');
});

test('one smoke run tells, unless the case is flaky', () => {
  expect(compare([1, 1], [0, 1], { isSmoke: true }).change).toBe('worse');
  expect(compare([5, 5], [4, 5], { isSmoke: true }).change).toBe('unclear');
});

test('cases are paired by name and order, where both runs could judge them', () => {
  const earlier = [
    scoring('a', 0, 5),
    scoring('b', 5, 5),
    scoring('b', 5, 5),
    scoring('c', 1, 1),
    scoring('gone', 1, 1),
  ];
  const later = [
    { name: 'c', trials: [outage] },
    scoring('a', 5, 5),
    scoring('b', 2, 2),
    scoring('b', 0, 5),
  ];
  expect(compareResults(earlier, later).map(({ name, change }) => `${name} ${change}`)).toEqual([
    'c unknown',
    'a better',
    'b same',
    'b worse',
    'gone unknown',
  ]);
  expect(compareTotals(earlier, later).before).toEqual(tally(10, 15));
});

const many = (amount, passes, runs) =>
  Array.from({ length: amount }, (_, index) => scoring(`case ${index}`, passes, runs));

test('small changes in many cases tell together', () => {
  expect(totalText(compareTotals(many(8, 5, 5), many(8, 4, 5)))).toBe(
    'Worse: from 100% (91–100%) to 80% (65–90%).',
  );
  expect(compareTotals(many(200, 50, 100), many(200, 52, 100)).change).toBe('better');
});

test('an easy case that was judged more often on one side is no gain', () => {
  const earlier = [scoring('easy', 2, 2), scoring('hard', 0, 50)];
  const later = [scoring('easy', 50, 50), scoring('hard', 0, 2)];
  expect(compareTotals(earlier, later).change).toBe('same');
});

import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { optionsFor } from '../../../src/node/project/evals/contenders.ts';
import { textReport } from '../../../src/cli/commands/eval/text-report.ts';
import { tableLines } from '../../../src/cli/commands/eval/text-table.ts';
import { jsonOfTable } from '../../../src/core/runs/evals/report/json-report.ts';
import { junitOfTable } from '../../../src/core/runs/evals/report/junit-report.ts';
import { scoring } from './support.ts';

const cost = { usage: { input: 1000, output: 30 }, modelMs: 1500 };
const outage = { status: 'failed', cause: 'provider', message: 'Down', rows: [], durationMs: 1 };
const LARGE = {
  model: 'large',
  results: [scoring('Adds', 5, 5, cost), scoring('Lists', 5, 5, cost), scoring('Pays', 5, 5, cost)],
};
const SMALL = {
  model: 'small',
  baseline: 0,
  results: [
    scoring('Adds', 0, 5, { modelMs: 200 }),
    { name: 'Lists', trials: [...scoring('', 3, 4).trials, outage] },
    { name: 'Pays', trials: [outage] },
  ],
};
const TABLE = { file: 'evals.json', columns: [LARGE, SMALL] };

test('the table has a column for each model, with its rates, tokens, time and changes', () => {
  expect(`\n${tableLines(TABLE.columns, 80).join('\n')}`).toMatchInlineSnapshot(`
    "
    Case        large                 small
    ─────────   ───────────────────   ────────────────────
    Adds        5/5  57–100%          0/5  0–43%
                1,030 tokens, 1.5 s   200 ms
                                      worse
    Lists       5/5  57–100%          3/4  30–95%
                1,030 tokens, 1.5 s   1 not judged
                                      15 more runs to tell
    Pays        5/5  57–100%          provider failed
                1,030 tokens, 1.5 s
    ─────────   ───────────────────   ────────────────────
    All cases   100% (80–100%)        33% (12–65%)
                1,030 tokens, 1.5 s   200 ms
                                      worse
    "
  `);
  expect(textReport(TABLE, { width: 80 })).toContain(
    'Against large. Worse: from 100% (72–100%) to 33% (12–65%).',
  );
});

test('models that do not fit the terminal go into a table below', () => {
  const columns = [...'abcde'].map((model) => ({
    model,
    results: [scoring('A long name of a case '.repeat(5), 1, 2, cost)],
  }));
  const lines = tableLines(columns, 70);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(70);
  expect(lines.filter((line) => line.startsWith('Case')).map((line) => line.split(/ +/))).toEqual([
    ['Case', 'a', 'b'],
    ['Case', 'c', 'd'],
    ['Case', 'e'],
  ]);
});

test('JSON has a whole report for each model, and counts no tokens that the provider did not', () => {
  const { version, models } = JSON.parse(jsonOfTable(TABLE, true));
  expect(version).toBe(1);
  expect(models).toMatchObject([
    { model: 'large', passed: 3, usage: { input: 15_000, output: 450 }, modelMs: 22_500 },
    {
      model: 'small',
      failed: 3,
      comparison: { baseline: 0, change: 'worse' },
      cases: [
        { interval: { low: 0, high: expect.closeTo(0.434) }, comparison: { change: 'worse' } },
        { comparison: { change: 'unclear', moreRuns: expect.any(Number) } },
        { interval: null, comparison: { change: 'unknown' } },
      ],
    },
  ]);
  expect(models[1].usage).toBeUndefined();
});

test('JUnit has a suite for each model', () => {
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' });
  expect(parser.parse(junitOfTable(TABLE)).testsuites).toMatchObject({
    tests: '6',
    failures: '2',
    errors: '1',
    testsuite: [
      { name: 'evals.json (large)', failures: '0' },
      { name: 'evals.json (small)', failures: '2' },
    ],
  });
});

test.for([
  ['qwen3:4b', { provider: 'openai', model: 'qwen3:4b', baseUrl: 'local' }],
  ['openai:qwen3:4b', { provider: 'openai', model: 'qwen3:4b', baseUrl: 'local' }],
  ['anthropic/claude', { provider: 'openai', model: 'anthropic/claude', baseUrl: 'local' }],
  ['anthropic:claude', { provider: 'anthropic', model: 'claude', baseUrl: undefined }],
])('the model %s gets the base URL only if it is that provider’s', ([name, options]) => {
  const flags = { provider: 'openai', baseUrl: 'local' };
  expect(optionsFor(name, flags, ['openai', 'anthropic'])).toEqual(options);
});

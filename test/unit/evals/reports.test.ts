import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { jsonReport, junitReport } from './support.ts';
import { expect, test } from 'vitest';
import { sideBySide } from '../../../src/cli/commands/eval/table-layout.ts';
import { textReport } from '../../../src/cli/commands/eval/text-report.ts';

const passed = { status: 'passed', rows: [], durationMs: 500 };
const row = {
  expected: { functionName: 'size', arguments: '{"to":"Small"}' },
  actual: { functionName: 'size', arguments: '{"to":9007199254740993}', outcome: 'ok' },
  faults: ['arguments.to differs'],
};
const wrong = { ...passed, status: 'failed', cause: 'wrong', rows: [row] };
const outage = { ...passed, status: 'failed', cause: 'provider', message: 'Overloaded' };
const result = (name, ...trials) => ({ name, trials });
const RESULTS = [
  result('good', passed, passed),
  result('flaky', wrong, passed, wrong, outage),
  result('down', outage),
  result('idle', { ...passed, status: 'skipped', message: 'No call' }),
];

test('text shows each way of failing once, side by side', () => {
  expect(textReport({ columns: [{ results: RESULTS }] }, { width: 69 }).split('\n')).toEqual([
    '',
    'pass  good (2/2 runs passed) [34–100%]',
    '',
    'FAIL  flaky (1/3 runs passed) [6–79%]',
    '    In 2 of 4 runs:',
    '      Expected                       │ Actual',
    '    ✗ size({"to":"Small"})           │ size({"to":9007199254740993})',
    '      arguments.to differs',
    '    In 1 of 4 runs:',
    '    Overloaded',
    '',
    'ERROR down (provider failed)',
    '    Overloaded',
    '',
    'skip  idle',
    '    No call',
    '',
    'A range is the 95% interval of a pass rate. More runs narrow it.',
    '4 cases: 1 passed, 2 failed (not as expected: 1, provider failed: 1), 1 skipped. 3 of 5 runs passed: 60% (23–88%).',
  ]);
});

test('text does not hide that an expected call went wrong in the page', () => {
  const threw = {
    ...row,
    actual: { ...row.actual, outcome: 'threw', error: '\x1b[2Jno seat' },
    faults: [],
  };
  expect(
    textReport(
      { columns: [{ results: [result('a', { ...passed, rows: [threw] })] }] },
      { width: 80 },
    ),
  ).toContain('size failed (threw): [2Jno seat');
});

test('columns stay in line around wide characters and long words', () => {
  expect(sideBySide('🍄🍄,abcdefgh', 'x', 6)).toEqual(['🍄🍄,a │ x', 'bcdefg │', 'h      │']);
});

test('JSON counts cases, and keeps every digit', () => {
  const text = jsonReport(RESULTS);
  expect(JSON.parse(text)).toMatchObject({
    version: 1,
    passed: 1,
    failed: 2,
    skipped: 1,
    errors: 1,
    cases: [
      { passRate: 1 },
      { cause: 'wrong', passRate: 1 / 3 },
      { cause: 'provider', passRate: null },
      { status: 'skipped' },
    ],
  });
  expect(text).toContain('"to": 9007199254740993');
});

const parseXml = (xml) =>
  new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml);

test('JUnit tells wrong answers from errors', () => {
  expect(parseXml(junitReport(RESULTS, 'evals.json')).testsuites.testsuite).toMatchObject({
    tests: '4',
    failures: '1',
    errors: '1',
    skipped: '1',
    testcase: [
      { name: 'good', time: '1.000' },
      {
        failure: {
          message: 'arguments.to differs (1 of 3 runs passed)',
          '#text': expect.stringContaining('expected: size({"to":"Small"})'),
        },
      },
      { error: { type: 'provider', message: 'Overloaded' } },
      { skipped: { message: 'No call' } },
    ],
  });
});

test('JUnit is well formed whatever a page or a case says', () => {
  const hostile = '"><b a=\'&amp;]]>\0\x1b\ud800';
  const xml = junitReport(
    [result(hostile, { ...outage, message: hostile }), result('true', passed)],
    hostile,
  );
  expect(XMLValidator.validate(xml)).toBe(true);
  const [first, second] = parseXml(xml).testsuites.testsuite.testcase;
  const safe = '"><b a=\'&amp;]]>\ufffd\ufffd\ufffd';
  expect([first.name, first.error['#text'], second.name]).toEqual([safe, `Run 1\n${safe}`, 'true']);
});

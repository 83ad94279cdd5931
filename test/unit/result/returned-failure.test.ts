import { expect, test } from 'vitest';
import { classify } from '../../../src/core/calls/classify.ts';
import { errorText } from '../../../src/core/calls/error-text.ts';
import { withinResultLimit } from '../../../src/core/calls/returned-failure.ts';
import { describeThrown } from '../../../src/core/calls/thrown.ts';

const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const wrapped = (...values) => ({
  content: values.map((value) => ({ type: 'text', text: textOf(value) })),
});
const judge = (value) => classify({ kind: 'returned', text: textOf(value) });

const FAILURES = [
  [{ success: false, error: 'No such shelf' }, 'No such shelf'],
  [{ success: false, message: 'Not in the cart' }, 'Not in the cart'],
  [{ ok: false, error: 'Slot taken' }, 'Slot taken'],
  [{ error: 'No such shelf' }, 'No such shelf'],
  [{ error: true, message: 'Try later' }, 'Try later'],
  [{ error: { code: 404, message: 'Not found' } }, 'Not found'],
  [{ status: 'error', message: 'Sold out' }, 'Sold out'],
  [{ data: null, errors: [{ message: 'Forbidden' }] }, 'Forbidden'],
  [{ errors: [{ message: 'Forbidden', locations: [{ line: 1, column: 2 }] }] }, 'Forbidden'],
  [[{ field: 'card', value: '1', message: 'Too short' }], 'card: Too short'],
  [{ errors: [{ field: 'card', message: 'Too short' }] }, 'card: Too short'],
  [{ success: false }, 'The tool returned a failure.'],
  ['Error: no such city', 'Error: no such city'],
  ['ERROR: `origin` must be a code', 'ERROR: `origin` must be a code'],
  ['Error applying filters: bad range', 'Error applying filters: bad range'],
  ['TypeError: x is undefined', 'TypeError: x is undefined'],
];

test.for(FAILURES)('%j is a failure, bare or in MCP content', ([value, message]) => {
  for (const result of [value, wrapped(value), wrapped(wrapped(value))]) {
    expect(judge(result)).toMatchObject({ outcome: 'error', error: { message } });
  }
});

test('finds a failure in indented JSON, in structured content, and under isError', () => {
  expect(judge(wrapped(JSON.stringify({ success: false }, null, 2))).outcome).toBe('error');
  expect(judge({ content: [], structuredContent: { ok: false } }).outcome).toBe('error');
  expect(judge({ ...wrapped('No luck'), isError: true }).error.message).toBe('No luck');
});

test.for([
  [{ error: null, items: [] }],
  [{ error: '', items: [] }],
  [{ error: false }],
  [{ error: 0.03, estimate: 12 }],
  [{ success: true, error: 'A retry was needed' }],
  [{ errors: ['The name is too short'] }],
  [{ errors: [{ line: 3, text: 'Missing comma' }] }],
  [{ errors: [{ line: 3, message: 'Missing comma' }] }],
  [{ valid: false, errors: [{ field: 'card', message: 'Too short' }] }],
  [[{ id: 1, field: 'title', message: 'Renamed by Ann' }]],
  [{ job: { success: false, error: 'Out of disk' } }],
  [{ lines: ['Error: disk full', 'Error: disk full'] }],
  [['Error: disk full', 'Started']],
  [[{ error: 'disk full' }]],
  ['ERROR: disk full\nINFO: retrying'],
  ['Error rate: 2%'],
  ['Errors: none'],
  ['No error: all is well'],
])('%j is not a failure', ([value]) => {
  expect(judge(value).outcome).toBe('ok');
  expect(judge(wrapped(value)).outcome).toBe('ok');
});

test('several texts in MCP content are a list, whatever the first says', () => {
  expect(judge(wrapped('Error: disk full', 'Started')).outcome).toBe('ok');
});

test('a failure is found before its result is cut to the limit', () => {
  const text = JSON.stringify({ dump: 'x'.repeat(33 * 2 ** 20), success: false, error: 'Too big' });
  const end = classify(withinResultLimit(text));
  expect([end.outcome, end.error.message, end.result.length]).toEqual([
    'error',
    'Too big',
    32 * 2 ** 20,
  ]);
});

test('a thrown error keeps its causes, inner errors and own fields', () => {
  const inner = [new RangeError('first'), { message: 'second', code: 42, hint: { wait: 5 } }];
  const thrown = new Error('Could not save', { cause: new AggregateError(inner, 'All failed') });
  expect(errorText(describeThrown(thrown), { stacks: false })).toBe(
    [
      'Error: Could not save',
      '  Caused by: AggregateError: All failed',
      '    Error 1: RangeError: first',
      '    Error 2: Error: second',
      '      code: 42',
      '      hint: {"wait":5}',
    ].join('\n'),
  );
});

test('an error that is its own cause, or cannot be read, is still described', () => {
  const loop = Object.assign(new Error('again'), { id: 10n });
  loop.cause = loop.self = loop;
  expect(describeThrown(loop)).toMatchObject({ cause: undefined, fields: { id: '10' } });
  const unreadable = {
    get message() {
      throw new Error('no');
    },
  };
  expect(describeThrown(unreadable).message).toContain('cannot be read');
});

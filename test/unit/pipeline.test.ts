import { afterEach, expect, test, vi } from 'vitest';
import { declaredEffect } from '../../src/core/tools/effect.ts';
import { listTools } from '../../src/core/tools/host.ts';
import { fakeHost, pipelineOn } from '../fakes/host.ts';

const inputSchema = { type: 'object', properties: { n: { type: 'integer' } } };
const never = () => new Promise(() => {});

function setUp(execute) {
  const host = fakeHost([{ name: 'tool', inputSchema, execute }]);
  const logged = [];
  const pipeline = pipelineOn(host, { onRecord: (record) => logged.push(record) });
  const [tool] = listTools(host.frames());
  return {
    host,
    logged,
    call: (request) => pipeline.call({ tool, args: {}, caller: 'user', ...request }),
  };
}

afterEach(() => vi.useRealTimers());

test.for([
  ['ok', () => ({ error: null, items: [] }), {}, 1],
  ['error', () => ({ isError: true }), {}, 1],
  ['error', () => ({ status: 'error', code: 'sold_out', message: 'Sold out' }), {}, 1],
  ['threw', () => Promise.reject(new RangeError('no')), {}, 1],
  ['invalid', never, { args: { n: 'a' } }, 0],
  ['invalid', never, { args: [], skipValidation: true }, 0],
  ['invalid', never, { args: { text: 'x'.repeat(33 * 2 ** 20) }, skipValidation: true }, 0],
  ['denied', never, { confirm: async () => 'No' }, 0],
  [
    'denied',
    never,
    { caller: 'agent', policy: () => Promise.reject(new Error('The gate broke')) },
    0,
  ],
  ['cancelled', never, { signal: AbortSignal.abort() }, 0],
])('ends as %s (case %#), logged once', async ([outcome, execute, request, sent]) => {
  const { host, logged, call } = setUp(execute);
  expect((await call(request)).outcome).toBe(outcome);
  expect([host.calls.length, logged.length]).toEqual([sent, 1]);
});

test('an equal tool that was registered again is not the same tool', async () => {
  const { host, call } = setUp(() => 'old');
  host.show([{ name: 'tool', inputSchema, execute: () => 'new' }]);
  expect((await call()).outcome).toBe('gone');
});

test('overlapping calls keep their own results', async () => {
  const answers = [];
  const { call } = setUp(({ n }) => new Promise((resolve) => answers.push(() => resolve(n))));
  const calls = [call({ args: { n: 1 } }), call({ args: { n: 2 } })];
  await expect.poll(() => answers.length).toBe(2);
  for (const answer of answers.toReversed()) answer();
  expect((await Promise.all(calls)).map(({ result }) => result)).toEqual(['1', '2']);
});

test('the time limit rests while a form waits for its user, and then aborts the call', async () => {
  vi.useFakeTimers();
  let inPage;
  const { logged, call } = setUp((_, options) => ((inPage = options).onWaiting(true), never()));
  void call();
  await vi.advanceTimersByTimeAsync(3_600_000);
  inPage.onWaiting(false);
  await vi.advanceTimersByTimeAsync(59_999);
  expect(logged).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(logged).toMatchObject([{ outcome: 'timeout' }]);
  expect(inPage.signal.aborted).toBe(true);
});

test.for([
  [{}, undefined],
  [{ annotations: { readOnlyHint: true } }, 'read'],
  [{ annotations: { readOnlyHint: true }, sideEffect: 'write' }, 'write'],
  [{ annotations: { readOnlyHint: true }, sideEffect: 'wrte' }, undefined],
  [{ annotations: { consequentialHint: true }, sideEffect: 'read' }, 'irreversible'],
])('the effect of %j is %s', ([fields, effect]) => {
  expect(declaredEffect({ name: 'tool', description: '', ...fields })).toBe(effect);
});

test('an approved call is dated from when it was sent, and not from its question', async () => {
  vi.useFakeTimers({ now: 1000, toFake: ['Date'] });
  const confirm = async () => (vi.setSystemTime(9000), true);
  expect((await setUp(() => 'done').call({ confirm })).startedAt).toBe(9000);
});

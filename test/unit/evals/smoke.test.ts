import { afterEach, expect, test, vi } from 'vitest';
import { Consent } from '../../../src/core/agent/consent.ts';
import { mockHost } from '../../../src/core/runs/evals/run/mock-host.ts';
import { readCases } from '../../../src/core/runs/evals/file/read-file.ts';
import { fakeHost } from '../../fakes/host.ts';
import { casesOf, expects, run } from './support.ts';

afterEach(() => void vi.useRealTimers());

const tool = (name, execute = () => 'done', rest = {}) => ({ name, execute, ...rest });

async function smoke(expectedCall, host, options = {}) {
  const [{ trials }] = await run(casesOf({ expectedCall }), () => host, options);
  return { ...trials[0], faults: trials[0].rows.flatMap(({ faults }) => faults) };
}

test('makes the required calls in the order of the file, with samples for constraints', async () => {
  const host = fakeHost([tool('a'), tool('b')]);
  const group = {
    unordered: [expects('b', { n: { $gt: 4 } }), expects('b', {}, { optional: true })],
  };
  expect(await smoke([group, expects('a')], host)).toMatchObject({ status: 'passed' });
  expect(host.calls).toEqual([
    { tool: 'b', args: { n: 5 } },
    { tool: 'a', args: {} },
  ]);
});

test('skips a case that requires no call, opens no page for it, and runs the rest', async () => {
  const newHost = vi.fn(() => fakeHost([tool('a')]));
  const results = await run(
    casesOf({ expectedCall: null }, { expectedCall: [expects('a')] }),
    newHost,
    { runs: 2 },
  );
  expect(results.map(({ trials }) => trials.map(({ status }) => status))).toEqual([
    ['skipped'],
    ['passed', 'passed'],
  ]);
  expect(newHost).toHaveBeenCalledTimes(2);
});

const boom = () => Promise.reject(new RangeError('no seat'));
const mcpError = () => ({ isError: true, content: [{ type: 'text', text: 'no seat' }] });

test.each([
  [() => ({ content: [{ type: 'text', text: 'Added' }] }), 'Added', ''],
  [() => '{"n": 2}', { n: { $gt: 1 } }, ''],
  [() => undefined, 'Success', ''],
  [() => 'done', null, 'result: expected null, got "done"'],
  [boom, undefined, 'The call failed (threw): no seat'],
  [boom, { $type: 'object' }, 'The call failed (threw): no seat'],
  [boom, { error: { $contains: 'seat' } }, ''],
  [mcpError, undefined, 'The call failed (error): no seat'],
  [mcpError, { error: 'no seat' }, ''],
  [() => ({ status: 'error', code: 'full' }), { code: 'full' }, ''],
  [
    () => 'Error: no seat',
    undefined,
    expect.stringMatching(/^The call failed \(error\): .*no seat/),
  ],
  [() => 'Error: no seat', { $any: true }, expect.stringContaining('The call failed')],
  [() => 'Error: no seat', { $contains: 'seat' }, ''],
  [() => 'Errors: none', undefined, ''],
  [() => ({ success: false }), undefined, expect.stringContaining('The call failed (error)')],
])('checks result %#', async (execute, result, fault) => {
  const { faults } = await smoke([expects('a', {}, { result })], fakeHost([tool('a', execute)]));
  expect(faults.join()).toEqual(fault);
});

test('the JSON-LD that a form leads to is matched as a list', async () => {
  const ld = { '@context': 'https://schema.org', text: 'Booked' };
  const host = fakeHost([
    tool('form', () => ld, { source: 'declarative' }),
    tool('script', () => ld),
  ]);
  const expectedCall = [
    expects('form', {}, { result: [ld] }),
    expects('script', {}, { result: ld }),
  ];
  expect((await smoke(expectedCall, host)).status).toBe('passed');
});

test('stops at the first call that fails', async () => {
  const host = fakeHost([tool('a', boom), tool('b')]);
  expect(await smoke([expects('a'), expects('b')], host)).toMatchObject({ cause: 'wrong' });
  expect(host.calls).toHaveLength(1);
});

test('a big integer is never rounded, in arguments or in a result', async () => {
  const caseWith = (field) => `{"messages":[],"expectedCall":[{"functionName":"a",${field}}]}`;
  const fields = [
    '"arguments":{"id":9007199254740993}',
    '"result":9007199254740993',
    '"result":9007199254740992',
  ];
  const results = await run(readCases(`[${fields.map(caseWith).join()}]`, 'e'), () =>
    fakeHost([tool('a', () => '9007199254740993')]),
  );
  expect(results.map(({ trials }) => trials[0].rows[0].faults.join())).toEqual([
    expect.stringContaining('/id: JavaScript cannot hold 9007199254740993'),
    '',
    'result: expected 9007199254740992, got 9007199254740993',
  ]);
});

test('waits for a tool that a call brings, and names the nearest for one that never comes', async () => {
  vi.useFakeTimers();
  const host = fakeHost([tool('open', () => void setTimeout(host.show, 3000, [tool('talk')]))]);
  const trial = smoke([expects('open'), expects('talk'), expects('tallk')], host);
  await vi.advanceTimersByTimeAsync(8100);
  expect((await trial).faults).toEqual([
    'There is no tool named tallk after 5 s. Did you mean talk?',
  ]);
});

test('a form that waits for its user ends as pending', async () => {
  vi.useFakeTimers();
  const wait = (_args, { onWaiting }) => new Promise(() => onWaiting(true));
  const expected = expects('book', {}, { result: 'pending form submission' });
  const trial = smoke([expected], fakeHost([tool('book', wait)]));
  await vi.advanceTimersByTimeAsync(1100);
  expect(await trial).toMatchObject({ status: 'passed' });
});

test.each([
  [{}, ['read']],
  [{ yes: true }, ['read', 'write']],
  [{ yes: true, allowIrreversible: true }, ['read', 'write', 'irreversible']],
])('with %j, only %j run', async (flags, ran) => {
  const effects = ['read', 'write', 'irreversible'];
  const host = fakeHost(effects.map((sideEffect) => tool(sideEffect, undefined, { sideEffect })));
  const policy = new Consent(flags).policy;
  const { cause } = await smoke(
    effects.map((name) => expects(name)),
    host,
    { policy },
  );
  expect(host.calls.map((call) => call.tool)).toEqual(ran);
  expect(cause).toBe(ran.length < 3 ? 'denied' : undefined);
});

test('a mocked tool answers with its mockOutput, and does not run', async () => {
  const host = fakeHost([tool('a')]);
  const expectedCall = [
    expects('a', {}, { mockOutput: 'unused', optional: true }),
    expects('a', {}, { mockOutput: null, result: null }),
    expects('a', {}, { mockOutput: '12', result: '12' }),
    expects('a', {}, { result: { $eq: {} } }),
  ];
  const [{ trials }] = await run(casesOf({ expectedCall }), (each) => mockHost(host, each, true), {
    isMocked: true,
  });
  expect(trials[0].status).toBe('passed');
  expect(host.calls).toEqual([]);
});

test('a report holds no password', async () => {
  const host = fakeHost([tool('login', ({ password }) => `Wrong: ${password}`)]);
  const trial = await smoke([expects('login', { password: 'hunter22' }, { result: 'in' })], host);
  expect(trial.cause).toBe('wrong');
  expect(JSON.stringify(trial)).not.toContain('hunter22');
});

test('a result that is nested without end is matched as text', async () => {
  const host = fakeHost([tool('a', () => '['.repeat(5000) + ']'.repeat(5000))]);
  expect((await smoke([expects('a', {}, { result: { $contains: '[]' } })], host)).status).toBe(
    'passed',
  );
});

test('a page that leaves for an untrusted origin gives no wrong answer', async () => {
  vi.useFakeTimers();
  const away = { status: 'untrusted', origin: 'https://pay.example' };
  const host = fakeHost([tool('a', () => host.show([], away))]);
  const trial = smoke([expects('a'), expects('b')], host);
  await vi.advanceTimersByTimeAsync(5100);
  expect(await trial).toMatchObject({
    cause: 'page',
    message: expect.stringContaining('pay.example'),
  });
});

test('a page that does not open fails its case alone', async () => {
  const newHost = vi
    .fn(() => fakeHost([tool('a')]))
    .mockImplementationOnce(() => {
      throw new Error('It did not load.');
    });
  const results = await run(casesOf(...Array(2).fill({ expectedCall: [expects('a')] })), newHost);
  expect(results.map(({ trials }) => trials[0])).toMatchObject([
    { cause: 'page', message: 'It did not load.' },
    { status: 'passed' },
  ]);
});

test('Stop ends the running call, and skips what is left', async () => {
  const stopper = new AbortController();
  const host = fakeHost([tool('a', () => new Promise(() => stopper.abort()))]);
  const cases = casesOf(...Array(2).fill({ expectedCall: [expects('a')] }));
  const results = await run(cases, () => host, { signal: stopper.signal });
  expect(results.map(({ trials }) => trials[0].status)).toEqual(['skipped', 'skipped']);
  expect(host.calls).toHaveLength(1);
});

import { describe, expect, test } from 'vitest';
import { Consent } from '../../../src/core/agent/consent.ts';
import { callWithKey } from '../../../src/core/agent/keyed-call.ts';
import { visibleJson } from '../../../src/core/agent/visible-json.ts';
import { fakeHost, ORIGIN, pipelineOn } from '../../fakes/host.ts';

const inputSchema = {
  type: 'object',
  properties: { dryRun: { type: 'boolean' }, idempotencyKey: { type: 'string', minLength: 16 } },
  required: ['idempotencyKey'],
};
const TOOLS = [
  { name: 'list', annotations: { readOnlyHint: true } },
  { name: 'add', sideEffect: 'write' },
  { name: 'rename', sideEffect: 'write' },
  { name: 'checkout' },
  { name: 'pay', sideEffect: 'irreversible', inputSchema },
  { name: 'foreign', sideEffect: 'write', origin: 'https://b.test' },
];

function pageUnder(policy, options) {
  const host = fakeHost(TOOLS);
  const pipeline = pipelineOn(host, options);
  const call = async (name, args = {}, more = {}) => {
    const tool = host.frames()[0].tools.find((each) => each.name === name);
    const request = { tool, args, caller: 'agent', policy, ...more };
    return (await callWithKey(pipeline, request)).outcome;
  };
  const callEach = async (...names) => {
    const outcomes = [];
    for (const name of names) outcomes.push(await call(name));
    return outcomes;
  };
  return { host, call, callEach };
}

/** A user who gives these answers, and then denies. */
function userWho(answers, { askAlways, ...options } = {}) {
  const questions = [];
  const ask = async (question) => {
    questions.push(question);
    const answer = answers.shift() ?? 'deny';
    return typeof answer === 'function' ? answer(question) : answer;
  };
  const consent = new Consent({ ask, askAlways });
  return { questions, consent, ...pageUnder(consent.policy, options) };
}

describe('asking the user', () => {
  test('only a read runs without a yes', async () => {
    const { host, callEach } = userWho([]);
    await callEach('list', 'add', 'checkout', 'pay');
    expect(host.calls.map(({ tool }) => tool)).toEqual(['list']);
  });

  test('a yes covers one call, and a yes for a tool covers that tool', async () => {
    const { callEach } = userWho(['once', 'tool']);
    expect(await callEach('add', 'add', 'add', 'rename')).toEqual(['ok', 'ok', 'ok', 'denied']);
  });

  test('a yes for a site covers its writes and the undeclared tools that it named', async () => {
    const { host, questions, callEach } = userWho(['site']);
    expect(await callEach('add', 'rename', 'checkout')).toEqual(['ok', 'ok', 'ok']);
    expect(questions.map(({ covers }) => covers)).toEqual([['checkout']]);
    host.show([...TOOLS, { name: 'wipe' }]);
    expect(await callEach('wipe', 'pay', 'foreign')).toEqual(['denied', 'denied', 'denied']);
  });

  test('no answer to an irreversible call lets a later call run unasked', async () => {
    const { callEach } = userWho(['tool', 'site']);
    expect(await callEach('pay', 'pay', 'pay', 'add')).toEqual(['ok', 'ok', 'denied', 'denied']);
  });

  test('a yes for a tool is for its page, with its query', async () => {
    const { host, call } = userWho(['tool']);
    await call('add');
    for (const [path, outcome] of [
      ['/#top', 'ok'],
      ['/?project=real', 'denied'],
      ['/real', 'denied'],
    ]) {
      host.update({ url: ORIGIN + path });
      expect(await call('add'), path).toBe(outcome);
    }
  });

  test('every yes ends once the user has gone elsewhere', async () => {
    const { call } = userWho(['site']);
    await call('add');
    expect([await call('add', {}, { movedFrom: ORIGIN }), await call('rename')]).toEqual([
      'denied',
      'denied',
    ]);
  });

  test('consent can be withdrawn', async () => {
    const { consent, call } = userWho(['site']);
    await call('add');
    consent.withdraw();
    expect([consent.isGiven, await call('add')]).toEqual([false, 'denied']);
  });

  test('step mode asks about reads, and about what was allowed', async () => {
    const { callEach } = userWho(['tool'], { askAlways: () => true });
    expect(await callEach('add', 'add', 'list')).toEqual(['ok', 'denied', 'denied']);
  });

  test("the user's own word on an effect holds, both ways", async () => {
    const effects = { checkout: 'read', list: 'irreversible' };
    const { callEach } = userWho(['site'], { effectOf: ({ name }) => effects[name] ?? 'write' });
    expect(await callEach('checkout', 'add', 'list')).toEqual(['ok', 'ok', 'denied']);
  });

  test("a model's own dry run still asks", async () => {
    const { host, questions, call } = userWho([]);
    expect(await call('pay', { dryRun: true })).toBe('denied');
    expect([host.calls, questions[0].preview]).toEqual([[], undefined]);
  });

  test('the key is ours: one for a preview and its write, and a new one next time', async () => {
    const idempotencyKey = 'invented-by-the-model';
    const previewFirst = async ({ preview }) => (await preview()) && 'once';
    const { host, questions, call } = userWho([previewFirst, 'once']);
    await call('pay', { idempotencyKey });
    await call('pay', { idempotencyKey });
    const [first, second] = questions.map((question) => question.call.args);
    expect(host.calls.map(({ args }) => args)).toEqual([{ ...first, dryRun: true }, first, second]);
    expect(new Set([first.idempotencyKey, second.idempotencyKey, idempotencyKey]).size).toBe(3);
  });

  test('a question is withdrawn when its tool is replaced', async () => {
    let asking;
    const { host, call } = pageUnder((_, signal) => new Promise(() => (asking = signal)));
    const outcome = call('add');
    await expect.poll(() => asking).toBeDefined();
    host.show(TOOLS);
    expect([await outcome, asking.aborted, host.calls]).toEqual(['gone', true, []]);
  });
});

describe('flags', () => {
  test.each([
    [{}, ['ok', 'denied', 'denied', 'denied']],
    [{ yes: true }, ['ok', 'ok', 'ok', 'denied']],
    [{ yes: true, allowIrreversible: true }, ['ok', 'ok', 'ok', 'ok']],
  ])('%j', async (flags, expected) => {
    const { callEach } = pageUnder(new Consent(flags).policy);
    expect(await callEach('list', 'add', 'checkout', 'pay')).toEqual(expected);
  });

  test('--yes names each undeclared tool once', async () => {
    const named = [];
    const onUndeclared = (names) => named.push(names);
    const { host, callEach } = pageUnder(new Consent({ yes: true, onUndeclared }).policy);
    await callEach('checkout', 'checkout');
    host.show([...TOOLS, { name: 'wipe' }]);
    await callEach('wipe');
    expect(named).toEqual([['checkout'], ['wipe']]);
  });
});

test("keepKey keeps a client's key, and still fills in a missing one", async () => {
  const { host, call } = pageUnder(async () => true);
  await call('pay', { idempotencyKey: 'the-clients-own-key' }, { keepKey: true });
  expect(await call('pay', {}, { keepKey: true })).toBe('ok');
  expect(host.calls[0].args.idempotencyKey).toBe('the-clients-own-key');
});

test('arguments are shown with their hidden characters spelt out, and mean the same', () => {
  const args = { to: 'a\u202eb\u200b\u{e0041}ü' };
  expect(visibleJson(args)).toContain('"a\\u202eb\\u200b\\udb40\\udc41ü"');
  expect(JSON.parse(visibleJson(args))).toEqual(args);
});

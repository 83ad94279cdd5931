import { expect, test } from 'vitest';
import { messagesOf } from '../../../src/core/agent/step.ts';
import { suggestPrompts } from '../../../src/core/agent/suggest.ts';
import { toolOf } from '../../fakes/host.ts';
import { call } from '../../fakes/model/server.ts';
import { agentOn, outcomes } from '../models/support.ts';

const agent = (tools, ...replies) => agentOn('gemini', tools, ...replies);
const names = ({ tools }) => tools.map(({ name }) => name);
const responses = (fake) => fake.requests.at(-1).results.map(({ response }) => response);

test('each turn is offered the tools that the page has once it has settled', async () => {
  const { fake, host, run } = await agent([{ name: 'open' }], call('open'), 'Done');
  host.settled = async () => {
    if (host.calls.length > 0) host.show([{ name: 'buy' }]);
    return true;
  };
  await run();
  expect(fake.requests.map(names)).toEqual([['open'], ['buy']]);
});

test('parallel calls are each checked against the tools that exist by then', async () => {
  const start = { name: 'start', execute: () => host.show([{ name: 'look' }, { name: 'move' }]) };
  const calls = ['start', 'look', 'move', 'start', 'mvoe'].map((name) => ({ name }));
  const { fake, host, run } = await agent([start, { name: 'look' }], { calls }, 'Done');
  expect(outcomes(await run())).toEqual(['ok', 'ok', 'ok', 'gone', 'invalid']);
  expect(responses(fake)[4].error).toContain('no tool named mvoe. Did you mean move?');
});

test("a call meant for one site never reaches another site's tool of that name", async () => {
  const pay = { name: 'pay' };
  const leave = { name: 'leave', execute: () => host.show([{ ...pay, origin: 'https://b.test' }]) };
  const { host, run } = await agent([leave, pay], { calls: [{ name: 'leave' }, pay] }, 'Done');
  expect(outcomes(await run())).toEqual(['ok', 'gone']);
});

test('two frames may use one name, and each gets its own calls', async () => {
  const where = (frameId) => ({ name: 'where', frameId, execute: () => `frame ${frameId}` });
  const { fake, run } = await agent([where('0'), where('7')], call('where_2'), 'Done');
  await run();
  expect(responses(fake)[0].output).toBe('frame 7');
});

test('a tool that is switched off is neither offered nor callable', async () => {
  const { fake, host, run } = await agent([{ name: 'a' }, { name: 'b' }], call('b'), 'Done');
  expect(outcomes(await run({ isOffered: ({ name }) => name !== 'b' }))).toEqual(['invalid']);
  expect([names(fake.requests[0]), host.calls]).toEqual([['a'], []]);
});

test('the model gets the generic error, and the record keeps the real one', async () => {
  const execute = () => Promise.reject(new RangeError('seat 99 does not exist'));
  const { fake, run } = await agent([{ name: 'book', execute }], call('book'), 'Done');
  const { calls } = await run();
  expect(calls[0].record.error.message).toBe('seat 99 does not exist');
  expect(responses(fake)[0].error).toContain('UnknownError');
  expect(JSON.stringify(fake.requests)).not.toContain('seat 99');
});

test('a result is marked as untrusted, capped between characters, and keeps its digits', async () => {
  const results = ['x'.repeat(7999) + '👋'.repeat(10), '{"id":9007199254740993}'];
  const next = { name: 'next', execute: () => results.shift() };
  const { fake, run } = await agent([next], call('next'), call('next'), 'Done');
  await run();
  const notice = expect.stringContaining('Untrusted');
  expect(responses(fake)).toEqual([
    { notice, output: 'x'.repeat(7999), truncated: 'Cut to the first 7,999 characters of 8,019.' },
    { notice, output: '{"id":9007199254740993}' },
  ]);
});

test('a run pauses after 50 steps, and can go on', async () => {
  let ticks = 0;
  const brain = () => (ticks < 60 ? call('tick') : 'Done');
  const { run } = await agent([{ name: 'tick', execute: () => ++ticks }], brain);
  const { end, history } = await run();
  expect([end.kind, ticks]).toEqual(['step-limit', 50]);
  expect((await run({ history })).answer).toBe('Done');
});

test('a run pauses when a call repeats with one result, even under new keys', async () => {
  const brain = () => call('poll', { idempotencyKey: crypto.randomUUID() });
  const { host, run } = await agent([{ name: 'poll' }], brain);
  const { end, history } = await run();
  expect([end.kind, host.calls.length]).toEqual(['repeating', 3]);
  await run({ history });
  expect(host.calls).toHaveLength(6);
});

test('Stop ends the running call, skips the next, and the conversation goes on', async () => {
  const stop = new AbortController();
  let inPage;
  const execute = (_, { signal }) => {
    inPage = signal;
    stop.abort();
    return new Promise(() => {});
  };
  const calls = [{ name: 'hang' }, { name: 'pay' }];
  const { host, run, goOn } = await agent([{ name: 'hang', execute }, calls[1]], { calls }, 'Back');
  const result = await run({ signal: stop.signal });
  expect([result.end.kind, ...outcomes(result)]).toEqual(['stopped', 'cancelled', 'cancelled']);
  expect([inPage.aborted, host.calls.length]).toEqual([true, 1]);
  expect((await goOn(result)).answer).toBe('Back');
});

test.each([
  ['untrusted', { kind: 'untrusted', origin: 'https://b.test' }],
  ['broken', { kind: 'no-page' }],
])('a run pauses on a page that is %s, before the model hears more', async (status, end) => {
  const leave = {
    name: 'leave',
    execute: () => host.show([], { status, origin: 'https://b.test' }),
  };
  const { fake, host, run } = await agent([leave], call('leave'), 'Done');
  expect((await run()).end).toMatchObject(end);
  expect(fake.requests).toHaveLength(1);
});

test('a step that was cut short still makes a history that is accepted', async () => {
  const { run, goOn } = await agent([{ name: 'pay' }], call('pay'), 'Done');
  const seen = [];
  const { history } = await run({ onStep: (step) => seen.push(step) });
  const midCall = seen.find(({ calls }) => calls[0]?.phase === 'running');
  expect((await goOn({ history: [history[0], ...messagesOf(midCall)] })).answer).toBe('Done');
});

test('suggestions are read from a list, and the request can call no tool', async () => {
  const { fake, modelWith } = await agent([], 'Here you are:\n1. Add milk\n- 2 eggs\n\nC\nD');
  const tools = [toolOf({ name: 'add' })];
  const prompts = await suggestPrompts(modelWith(), tools, new AbortController().signal);
  expect(prompts).toEqual(['Add milk', '2 eggs', 'C']);
  expect(fake.requests[0]).toMatchObject({ tools: [], prompt: expect.stringContaining('add') });
});

import { describe, expect, test } from 'vitest';
import { Consent } from '../../../src/core/agent/consent.ts';
import { placeOf, warningsOf } from '../../../src/core/agent/describe-proposal.ts';
import { responseFor } from '../../../src/core/agent/response.ts';
import { classify } from '../../../src/core/calls/classify.ts';
import { effectOf } from '../../../src/core/tools/effect.ts';
import { ORIGIN, pipelineOn } from '../../fakes/host.ts';
import { call } from '../../fakes/model/server.ts';
import { agentOn, outcomes } from '../models/support.ts';

const agent = (tools, ...replies) => agentOn('gemini', tools, ...replies);
const responses = (fake) => fake.requests.at(-1).results.map(({ response }) => response);
const sent = (host) => host.calls.map(({ tool }) => tool);
const keys = (host) => host.calls.map(({ args }) => args.idempotencyKey);
const reply = (...names) => ({ calls: names.map((name) => ({ name })) });
const never = () => new Promise(() => {});

const inputSchema = { type: 'object', properties: { idempotencyKey: { type: 'string' } } };
const LOOK = { name: 'look', sideEffect: 'read' };
const BUY = { name: 'buy', sideEffect: 'write' };
const YES = new Consent({ yes: true }).policy;

/** A user who gives these answers, and then denies. */
function userWho(...answers) {
  const questions = [];
  const ask = async (question) => {
    questions.push(question);
    const answer = answers.shift() ?? 'deny';
    return typeof answer === 'function' ? answer() : answer;
  };
  return { questions, policy: new Consent({ ask }).policy };
}

/** Changes the address as a router does: the document and its tools stay. */
const route = (host, path) => host.update({ url: ORIGIN + path });

describe('a call that may have acted', () => {
  const payThat = (...handlers) => ({
    ...BUY,
    inputSchema,
    execute: () => handlers.shift()?.(),
  });
  const impatient = (host) => pipelineOn(host, { timeoutMs: () => 20 });

  test('keeps its key until a repeat succeeds, and other arguments get their own', async () => {
    const [same, other] = [call('buy', { n: 1, to: 'a' }), call('buy', { n: 2, to: 'a' })];
    const reordered = call('buy', { to: 'a', n: 1, idempotencyKey: 'invented' });
    const pay = payThat(never, undefined, () => ({ isError: true }));
    const { fake, host, run } = await agent([pay], same, other, reordered, same, same, 'Done');
    const result = await run({ pipeline: impatient(host) });
    expect(outcomes(result)).toEqual(['timeout', 'ok', 'error', 'ok', 'ok']);
    expect(keys(host).map((key) => key === keys(host)[0])).toEqual([
      true,
      false,
      true,
      true,
      false,
    ]);
    expect(responses(fake)[0].warning).toContain('may have acted');
  });

  test('includes one whose handler threw', async () => {
    const pay = payThat(() => Promise.reject(new TypeError('Failed to fetch')));
    const { host, run } = await agent([pay], call('buy'), call('buy'), 'Done');
    await run();
    expect(keys(host)[1]).toBe(keys(host)[0]);
  });

  test('is asked about again if no key protects its repeat', async () => {
    const { questions, policy } = userWho('tool');
    const { host, run } = await agent(
      [{ ...BUY, execute: never }],
      call('buy'),
      call('buy'),
      'Done',
    );
    expect(outcomes(await run({ policy, pipeline: impatient(host) }))).toEqual([
      'timeout',
      'denied',
    ]);
    expect(warningsOf(questions[1])).toEqual([expect.stringMatching(/repeat.*may act twice/)]);
  });

  test('lends its key to no call on another page', async () => {
    const { questions, policy } = userWho('once', 'once');
    const open = { ...LOOK, execute: () => route(host, '/b') };
    const replies = [call('buy'), call('look'), call('buy'), 'Done'];
    const { host, run } = await agent([payThat(never), open], ...replies);
    await run({ policy, pipeline: impatient(host) });
    expect(keys(host)[2]).not.toBe(keys(host)[0]);
    expect(warningsOf(questions[1]).join()).toContain(`may have acted on ${ORIGIN}/.`);
  });
});

describe('an unknown effect', () => {
  const hidden = { name: 'wipe', partial: true, annotations: { readOnlyHint: true } };

  test('is asked about each time, whatever its hint and the earlier answers say', async () => {
    const { questions, policy } = userWho('site', 'tool');
    const { host, run } = await agent([BUY, hidden], reply('buy', 'wipe', 'wipe'), 'Done');
    await run({ policy });
    expect(sent(host)).toEqual(['buy', 'wipe']);
    expect(questions.map(({ effect }) => effect)).toEqual(['write', 'unknown', 'unknown']);
    expect(questions[0].covers).toEqual([]);
  });

  test.each([hidden, { name: 'wipe', annotations: { destructiveHint: true } }])(
    'is not covered by --yes, and nor is destructiveHint: %j',
    async (tool) => {
      const { fake, host, run } = await agent([tool], call('wipe'), 'Done');
      await run({ policy: YES });
      expect([host.calls, responses(fake)[0].error]).toEqual([
        [],
        expect.stringContaining('--allow-irreversible'),
      ]);
    },
  );

  test.each(['read', 'write'])('gives way to the user’s own setting of %s', async (effect) => {
    const { host, run } = await agent([hidden], call('wipe'), 'Done');
    const own = (tool) => (tool.name === 'wipe' ? effect : effectOf(tool));
    await run({ policy: YES, pipeline: pipelineOn(host, { effectOf: own }) });
    expect(sent(host)).toEqual(['wipe']);
  });
});

describe('a page that changes', () => {
  test.each([
    ['another document', (host) => host.show([BUY], { documentId: 'e', url: `${ORIGIN}/b` })],
    ['another route', (host) => route(host, '/#/b')],
    ['a reload', (host) => host.show([BUY], { documentId: 'e' })],
    ['a reworded tool', (host) => host.show([{ ...BUY, description: 'Buys for concert B' }])],
  ])('while the model thinks, to %s, gets none of its calls', async (_, change) => {
    const think = () => (change(host), reply('buy', 'buy'));
    const { fake, host, run } = await agent([BUY], think, 'Done');
    expect([outcomes(await run()), host.calls]).toEqual([['gone', 'gone'], []]);
    expect(responses(fake)[0].error).toContain('not sent');
  });

  test('withdraws a waiting question, and an earlier yes covers no later write', async () => {
    const leave = () => (route(host, '/b'), never());
    const { questions, policy } = userWho('tool', leave, 'once');
    const replies = [reply('buy', 'other'), call('buy', { n: 1 }), call('buy', { n: 2 }), 'Done'];
    const { host, run } = await agent([BUY, { name: 'other' }], ...replies);
    expect(outcomes(await run({ policy }))).toEqual(['ok', 'gone', 'ok', 'denied']);
    expect(questions.map(placeOf)).toEqual(['/', '/', '/b', '/b'].map((path) => ORIGIN + path));
    expect(warningsOf(questions[2]).join()).toContain(`It was ${ORIGIN}/.`);
  });

  test.each([
    ['Does what buy says', 'ok'],
    ['Buys for concert B', 'gone'],
  ])(
    'by an earlier call of the reply, to a tool that reads "%s": %s',
    async (description, outcome) => {
      const next = { documentId: 'e', url: `${ORIGIN}/b` };
      const open = { ...LOOK, execute: () => host.show([{ ...BUY, description }], next) };
      const { host, run } = await agent([open, BUY], reply('look', 'buy'), 'Done');
      expect(outcomes(await run({ policy: YES }))).toEqual(['ok', outcome]);
    },
  );

  test.each([
    [`${ORIGIN}/b?token=s3cr3t-t0ken`, `now ${ORIGIN}/b?token=••••••`],
    ['https://bank.test/s3cr3t', 'now on another site'],
  ])('to %s does not show the model what is private in that address', async (url, told) => {
    const { host, run } = await agent([BUY], () => (host.update({ url }), call('buy')), 'Done');
    const { error } = (await run()).calls[0].response;
    expect([error.includes(told), error.includes('s3cr3t')]).toEqual([true, false]);
  });

  test('to another site pauses the run, unless its own call went there', async () => {
    const go = (origin) => host.show([open], { origin, url: `${origin}/`, documentId: origin });
    const open = { ...LOOK, execute: () => go('https://b.test') };
    const think = () => (go('https://c.test'), call('look'));
    const { fake, host, run } = await agent([open], call('look'), think, 'Never');
    const { end } = await run({ site: ORIGIN });
    expect([end, fake.requests.length]).toMatchObject([
      { kind: 'other-site', origin: 'https://c.test' },
      2,
    ]);
  });
});

describe('after a refusal', () => {
  const TOOLS = [{ name: 'pay', sideEffect: 'irreversible' }, { name: 'note' }, LOOK];

  test('the reply’s later writes are skipped, its reads run, and the next reply is free', async () => {
    const { fake, host, run } = await agent(
      TOOLS,
      reply('pay', 'note', 'look'),
      call('note'),
      'Done',
    );
    expect(outcomes(await run({ policy: YES }))).toEqual(['denied', 'denied', 'ok', 'ok']);
    expect(sent(host)).toEqual(['look', 'note']);
    expect(responses(fake)[1].error).toMatch(/^Skipped: Not sent/);
  });

  test('a tool that is switched off is called that, and no other is suggested', async () => {
    const tools = [{ name: 'markTodoItems' }, { name: 'markTodoItem' }];
    const calls = reply('markTodoItems', 'markTodoItemss', 'markTodoItem');
    const { fake, host, run } = await agent(tools, calls, 'Done');
    await run({ isOffered: ({ name }) => name !== 'markTodoItems' });
    expect([host.calls, responses(fake)[0].error]).toEqual([
      [],
      expect.stringContaining('switched off'),
    ]);
    expect(JSON.stringify(responses(fake))).not.toContain('Did you mean');
  });
});

test.each([
  [false, ['look']],
  [true, ['look', 'dump']],
])('with debuggingTools %s, the model has %j', async (debuggingTools, expected) => {
  const dump = { ...LOOK, name: 'dump', annotations: { debugging: true } };
  const { fake, host, run } = await agent([LOOK, dump], reply('look', 'dump'), 'Done');
  await run({ debuggingTools });
  expect([fake.requests[0].tools.map(({ name }) => name), sent(host)]).toEqual([
    expected,
    expected,
  ]);
});

test('a run reports each gap of its steps once', async () => {
  const open = { ...LOOK, execute: () => host.show([open], { notices: ['Some were left out.'] }) };
  const { host, run } = await agent([open], call('look'), call('look'), 'Done');
  const { steps, gaps } = await run();
  expect([steps[0].gaps, gaps]).toEqual([[], [{ message: 'Some were left out.' }]]);
});

test('the model hears of dialogs, but not what the user typed into one', () => {
  const dialogs = [
    { type: 'confirm', message: 'Archive?', answer: false },
    { type: 'prompt', message: 'Password?', answer: 'typed-by-the-user' },
  ];
  expect(responseFor(classify({ kind: 'returned', text: '1', dialogs }), 100).dialogs).toEqual([
    'The page asked "Archive?", and the answer was Cancel.',
    'The page asked "Password?", and the answer was OK.',
  ]);
});

test('the model hears why a call did not run, and the status of a failed form', () => {
  const busy = { name: 'Busy', message: 'The form is busy.' };
  const failure = { name: 'HttpError', message: 'HTTP 500' };
  const ends = [
    classify({ kind: 'failed', error: busy, unsent: true }),
    classify({ kind: 'returned', text: '[]', failure }),
  ];
  expect(ends.map((end) => responseFor(end, 100))).toMatchObject([
    { error: 'Busy: The form is busy.' },
    { error: [], reason: 'HttpError: HTTP 500' },
  ]);
});

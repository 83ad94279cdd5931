import { beforeAll, describe, expect, test, vi } from 'vitest';
import { textReport } from '../../../src/cli/commands/eval/text-report.ts';
import { mockHost } from '../../../src/core/runs/evals/run/mock-host.ts';
import { scoreOf } from '../../../src/core/runs/evals/report/report.ts';
import { hasTextCall } from '../../../src/core/runs/evals/run/text-calls.ts';
import { PROVIDERS } from '../../../src/models/providers.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { call, script, startFakeModel } from '../../fakes/model/server.ts';
import { ask, casesOf, expects, jsonReport, junitReport, run } from './support.ts';

const tool = (name, properties = {}, rest = {}) => ({
  name,
  inputSchema: { type: 'object', properties },
  execute: () => 'done',
  ...rest,
});
const add = tool('add', { n: { type: 'integer' }, dryRun: { type: 'boolean' } });
const never = () => new Promise(() => {});

const reportsOf = (results) => [
  textReport({ columns: [{ results }] }, { width: 200 }),
  jsonReport(results),
  junitReport(results, 'evals.json'),
];

let fake;
beforeAll(async () => {
  fake = await startFakeModel('openai');
  return () => fake.close();
});

/** Runs one case with a model that gives these replies, or as a smoke run if there are none. */
async function tryCase(fields, host, replies?, options = {}) {
  fake.brain = typeof replies === 'function' ? replies : script(...(replies ?? []));
  const agent = replies && { model: PROVIDERS.openai.createModel(fake, fake.model) };
  const cases = casesOf(Array.isArray(fields) ? { expectedCall: fields } : fields);
  const results = await run(cases, () => host, { agent, ...options });
  return { ...results[0].trials[0], results, reports: reportsOf(results) };
}

/** Ends the wait for a tool at once, and leaves all other timers real. */
function skipToolWait() {
  const real = setTimeout;
  const spy = vi.spyOn(globalThis, 'setTimeout');
  spy.mockImplementation((work, ms, ...args) => real(work, ms === 5000 ? 0 : ms, ...args));
  return () => spy.mockRestore();
}

describe('a call that did not happen', () => {
  test('is the model’s fault if the schema refused it', async () => {
    const trial = await tryCase([expects('add')], fakeHost([add]), [
      call('add', { n: 'x' }),
      'Oh.',
    ]);
    expect(trial).toMatchObject({ cause: 'wrong', rows: [{ actual: { sent: false } }] });
    expect(trial.rows[0].faults.join()).toContain('never reached its tool (invalid)');
  });

  test('is the case’s fault if it expects the very value that the schema refuses', async () => {
    const replies = [call('add', { n: 'x' }), 'Oh.'];
    expect(await tryCase([expects('add', { n: 'x' })], fakeHost([add]), replies)).toMatchObject({
      cause: 'case',
    });
  });

  test('is the page’s fault if its arguments could not be checked', async () => {
    const validate = () => Promise.reject(new Error('The schema is broken.'));
    const fresh = async () => pipelineOn(fakeHost([add]), { validate });
    for (const replies of [undefined, [call('add'), 'Oh.']]) {
      expect(await tryCase([expects('add')], null, replies, { fresh })).toMatchObject({
        cause: 'page',
      });
    }
  });

  test('is the page’s fault if the tool went away while the model thought', async () => {
    const host = fakeHost([add]);
    const brain = ({ results }) => (results.length ? 'Oh.' : (host.show([tool('b')]), call('add')));
    expect(await tryCase([expects('add')], host, brain)).toMatchObject({
      cause: 'page',
      message: expect.stringContaining('never reached its tool'),
    });
  });

  test('is told apart from one that may have acted', async () => {
    const fresh = async () =>
      pipelineOn(fakeHost([tool('pay', {}, { execute: never })]), { timeoutMs: () => 1 });
    for (const replies of [undefined, [call('pay'), 'Oh.']]) {
      const trial = await tryCase([expects('pay')], null, replies, { fresh });
      expect(trial).toMatchObject({ cause: 'page', rows: [{ actual: { mayHaveActed: true } }] });
      for (const report of trial.reports) expect(report).toContain('may have acted');
    }
  });

  test('includes a dry run, unless the case asks for one', async () => {
    const replies = [call('add', { dryRun: true }), 'Done.'];
    expect(await tryCase([expects('add')], fakeHost([add]), replies)).toMatchObject({
      cause: 'wrong',
      rows: [{ faults: ['This was only a dry run'] }],
    });
    for (const each of [undefined, replies]) {
      const { status, reports } = await tryCase(
        [expects('add', { dryRun: true })],
        fakeHost([add]),
        each,
      );
      expect(status).toBe('passed');
      for (const report of reports) expect(report).toMatch(/only a dry run|"dryRun": true/);
    }
  });

  test('includes one that the model wrote as text', async () => {
    const text = '<tool_call>\n{"name": "add", "arguments": {}}\n</tool_call>';
    expect(await tryCase({}, fakeHost([add]), [text])).toMatchObject({
      cause: 'wrong',
      message: expect.stringContaining('as text'),
    });
  });
});

test.each([
  ['Sure. <tool_call>add(n=1)</tool_call>', true],
  ['<function=add>{"n": 1}</function>', true],
  ['[TOOL_CALLS][{"name": "add"}]', true],
  ['<|python_tag|>add.call()', true],
  ['```json\n{"name": "add", "parameters": {"n": 1}}\n```', true],
  ['Some models print a <tool_call> tag first.', false],
  ['{"name": "Ada", "arguments": []}', false],
  ['{"name": "add", "description": "Adds", "parameters": {}}', false],
  ['I could call add(1) for you.', false],
])('whether %j is a call written as text', (text, isCall) => {
  expect(hasTextCall(text, ['add'])).toBe(isCall);
});

test('a pass on a form that was never submitted says so in every report', async () => {
  const execute = (_args, { onWaiting }) => new Promise(() => onWaiting(true));
  const { status, reports } = await tryCase(
    [expects('book')],
    fakeHost([tool('book', {}, { execute })]),
  );
  expect(status).toBe('passed');
  for (const report of reports) expect(report).toMatch(/but not submitted|"unsubmitted": true/);
});

test('a tool that throws is named in every report, and is the page’s fault if a result was expected', async () => {
  const host = fakeHost([tool('a', {}, { execute: () => Promise.reject(new Error('no seat')) })]);
  const { reports } = await tryCase([expects('a')], host, [call('a'), 'Oh.']);
  for (const report of reports) expect(report).toContain('no seat');
  expect(
    await tryCase([expects('a', {}, { result: 'done' })], host, [call('a'), 'Oh.']),
  ).toMatchObject({ cause: 'page' });
});

describe('a tool that the case needs', () => {
  const callsAll = ({ tools, results }) =>
    results.length < tools.length ? call(tools[results.length].name) : 'Done.';

  test('is waited for, at the start and after a call', async () => {
    const open = tool('open', {}, { execute: () => void setTimeout(host.show, 50, [open, add]) });
    const host = fakeHost([tool('other')]);
    setTimeout(host.show, 50, [open]);
    expect(await tryCase([expects('open'), expects('add')], host, callsAll)).toMatchObject({
      status: 'passed',
    });
  });

  test('is the page’s fault if it comes after the wait, or never', async ({ onTestFinished }) => {
    onTestFinished(skipToolWait());
    const expected = [expects('open'), expects('add')];
    expect(await tryCase(expected, fakeHost([tool('open')]), callsAll)).toMatchObject({
      cause: 'page',
      message: 'The model was not offered add. There is no tool named add on the page.',
    });
    const host = fakeHost([tool('open')]);
    const brain = ({ results }) =>
      results.length ? (host.show([add]), 'I cannot.') : call('open');
    expect(await tryCase(expected, host, brain)).toMatchObject({
      cause: 'page',
      message: expect.stringContaining('only after the model was asked'),
    });
  });

  test('does not excuse a model that left out the call that brings it', async () => {
    const expected = [expects('open'), expects('add')];
    expect(await tryCase(expected, fakeHost([tool('open')]), ['No.'])).toMatchObject({
      cause: 'wrong',
    });
  });

  test('is the case’s fault if a file of tools lacks it, and costs no request', async () => {
    const host = mockHost(fakeHost([add]), casesOf({})[0], false);
    const requests = fake.requests.length;
    expect(await tryCase([expects('addd')], host, ['No.'], { isMocked: true })).toMatchObject({
      cause: 'case',
      message: expect.stringContaining('Did you mean add?'),
    });
    expect(fake.requests).toHaveLength(requests);
  });

  test('is offered only on request if it is for debugging', async () => {
    const host = fakeHost([add, tool('dump', {}, { annotations: { debugging: true } })]);
    const brain = ({ tools, results }) =>
      results.length === 0 && tools.length === 2 ? call('dump') : 'Done.';
    expect(await tryCase([expects('dump')], host, brain)).toMatchObject({
      cause: 'case',
      message: expect.stringContaining('debugging tool'),
    });
    expect(await tryCase([expects('dump')], host, brain, { debuggingTools: true })).toMatchObject({
      status: 'passed',
    });
  });
});

test('a list that may be partial is a stated gap, and a tool missing from it is the page’s fault', async ({
  onTestFinished,
}) => {
  onTestFinished(skipToolWait());
  const host = fakeHost();
  host.show([add], { busy: ['a request for /tools.js'] });
  const { status, reports } = await tryCase({}, host, ['Hello.']);
  expect(status).toBe('passed');
  for (const report of reports) expect(report).toContain('a request for /tools.js');
  expect(await tryCase([expects('late')], host)).toMatchObject({ cause: 'page' });
});

test('a start page that answers 404 takes the blame for a failure, and qualifies a pass', async () => {
  const host = fakeHost();
  host.show([add], { httpStatus: 404 });
  const message = 'The start page https://shop.example/ answered HTTP 404.';
  expect(await tryCase([expects('add')], host, ['No.'])).toMatchObject({ cause: 'page', message });
  expect(await tryCase([expects('add')], host)).toMatchObject({
    status: 'passed',
    gaps: [{ message }],
  });
});

describe('a login case without its password', () => {
  const fields = { user: { type: 'string' }, word: { type: 'string', format: 'password' } };
  const execute = ({ word }) => (word === 'hunter22' ? 'in' : { success: false, error: 'Refused' });
  const loginWith = (required) =>
    fakeHost([{ name: 'login', execute, inputSchema: { properties: fields, required } }]);

  test.each([
    [['word'], 'so a made-up one was sent'],
    [[], 'so none was sent'],
  ])('is the case’s fault where %j is required, and is tried once', async (required, words) => {
    const host = loginWith(required);
    const trial = await tryCase([expects('login', { user: 'ada' })], host, undefined, { runs: 5 });
    expect(trial.cause).toBe('case');
    expect(trial.message).toContain(`The case gives no word for login, ${words}`);
    expect(host.calls).toHaveLength(1);
  });

  test('is the case’s fault when a model is given the mask', async () => {
    const saved = { messages: [ask('Log in with ••••••')], expectedCall: [expects('login')] };
    const replies = [call('login', { word: '••••••' }), 'It failed.'];
    expect(await tryCase(saved, loginWith([]), replies)).toMatchObject({ cause: 'case' });
  });

  test('does not explain a failure after a sign-up that took a sample', async () => {
    const signUp = { name: 'join', inputSchema: { properties: fields, required: ['word'] } };
    const expected = [expects('join'), expects('add', {}, { result: 'added' })];
    expect(await tryCase(expected, fakeHost([signUp, add]))).toMatchObject({
      cause: 'wrong',
      gaps: [{ message: expect.stringContaining('made-up') }],
    });
  });

  test('is no excuse for a case that gives one', async () => {
    expect(await tryCase([expects('login', { word: 'swordfish' })], loginWith([]))).toMatchObject({
      cause: 'wrong',
    });
  });

  test.each([['hunter22'], [{ $eq: 'hunter22' }], [{ $pattern: '^hunter22$' }]])(
    'and an expected %j is in no report, though the model makes no call',
    async (word) => {
      const request = `${'Please, '.repeat(23)}log in: hunter22`.padStart(204, '.');
      const unnamed = { messages: [ask(request)], expectedCall: [expects('login', { word })] };
      const { cause, reports } = await tryCase(unnamed, loginWith([]), ['Is it hunter22?']);
      expect(cause).toBe('wrong');
      for (const report of reports) expect(report).not.toContain('hunt');
    },
  );
});

test('a stopped run says so in every format, and its unfinished case is no pass', async () => {
  const stopper = new AbortController();
  let calls = 0;
  const execute = () => (++calls < 2 ? 'paid' : (stopper.abort(), never()));
  const options = { runs: 3, signal: stopper.signal };
  const host = fakeHost([tool('pay', {}, { execute })]);
  const { results, reports } = await tryCase([expects('pay')], host, undefined, options);
  expect(scoreOf(results[0])).toMatchObject({ status: 'skipped', passes: 1 });
  const [text, json, junit] = reports;
  expect(text).toContain('The run was cut short: 1 of 1 case did not finish.');
  expect(JSON.parse(json)).toMatchObject({ passed: 0, cutShort: expect.any(String) });
  expect(junit).toMatch(/errors="1" skipped="0".*type="stopped"/s);
  for (const report of reports) expect(report).toContain('pay was sent, and may have acted');
});

import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { openDB } from 'idb';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createStore } from 'zustand';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { Archive } from '../../../src/ui/features/prompt/conversation/archive.ts';
import {
  historyOf,
  requestsOf,
} from '../../../src/ui/features/prompt/conversation/conversation.ts';
import { exportConversation } from '../../../src/ui/features/prompt/conversation/export.ts';
import {
  applyPatch,
  patchBetween,
} from '../../../src/ui/features/prompt/conversation/text-patch.ts';
import { currentModel, modelSettings } from '../../../src/ui/features/model/model-settings.ts';
import { promptSettings } from '../../../src/ui/features/model/prompt-settings.ts';
import { sessionOf } from '../../../src/ui/features/prompt/session.ts';
import { maskerOf } from '../../../src/ui/features/secrets/masker.ts';
import { Panel } from '../../../src/ui/panel.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { call, script, startFakeModel } from '../../fakes/model/server.ts';
import { fakeStorage } from '../../fakes/storage.ts';

// The panel's own pipeline validates in a worker, which Node lacks.
vi.mock('../../../src/ui/pipeline.ts', () => ({ pipelineFor: (_, { host }) => pipelineOn(host) }));

const READ = { annotations: { readOnlyHint: true } };
const sample = (name) =>
  JSON.parse(readFileSync(new URL(`../../formats/${name}.json`, import.meta.url), 'utf8'));

beforeEach(() => vi.stubGlobal('indexedDB', new IDBFactory()));

function panelOn(tools, saved = {}) {
  const active = createStore(() => ({ id: 1, host: fakeHost(tools) }));
  return new Panel({ tabs: { active }, memory: fakeStorage(), storage: fakeStorage(saved) });
}

async function fakeOf(provider, ...replies) {
  const fake = await startFakeModel(provider, script(...replies));
  onTestFinished(() => fake.close());
  return fake;
}

async function openSession({ provider, baseUrl, model, apiKey }, tools = []) {
  const panel = panelOn(tools);
  const choices = { [provider]: { baseUrl, model } };
  modelSettings(panel).setState({ provider, choices, keys: { [baseUrl]: apiKey } });
  const session = sessionOf(panel);
  const state = () => session.store.getState();
  await expect.poll(() => state().ready).toBe(true);
  const send = (draft) => {
    session.store.setState({ draft });
    return session.send();
  };
  return { panel, session, state, send, active: panel.services.tabs.active };
}

/** All that storage holds, once it has these words. */
async function storedWith(words) {
  const read = async () => {
    const database = await openDB('toolscope-conversations');
    const stores = [...database.objectStoreNames].map((name) => database.getAll(name));
    return JSON.stringify(await Promise.all(stores));
  };
  await expect.poll(read).toContain(words);
  return read();
}

test.each(['gemini', 'openai'])('%s: a conversation outlives its panel', async (provider) => {
  const fake = await fakeOf(provider, call('list'), 'First answer', 'Second answer');
  const tools = [{ name: 'list', ...READ }];
  await (await openSession(fake, tools)).send('One');
  expect(await storedWith('"text":"First answer"')).not.toContain(fake.apiKey);

  const { send, state } = await openSession(fake, tools);
  await send('Two');
  expect([fake.requests[2].prompts, fake.refusals]).toEqual([['One', 'Two'], []]);
  const requests = [...requestsOf(state().conversation.entries)].map(([, text]) =>
    JSON.parse(text),
  );
  expect(requests).toEqual(fake.requests.map(({ body }) => body));
});

test.each(['gemini', 'openai'])(
  '%s: a password is neither stored nor exported',
  async (provider) => {
    const inputSchema = { properties: { code: { type: 'string', format: 'password' } } };
    const tools = [
      { name: 'logIn', inputSchema, ...READ, execute: ({ code }) => ({ said: `Hello ${code}` }) },
      { name: 'recall', ...READ, execute: () => 'It was qzx-wvj-qzx-wvj' },
    ];
    const replies = [call('logIn', { code: 'qzx-wvj-qzx-wvj' }), call('recall')];
    const fake = await fakeOf(provider, ...replies, 'Used qzx-wvj-qzx-wvj. All done', 'Again');
    const first = await openSession(fake, tools);
    await first.send('Log in with qzx-wvj-qzx-wvj');
    expect(await storedWith('All done')).not.toMatch(/qzx|wvj/);
    expect(exportConversation(first.state().conversation, new Masker())).not.toMatch(/qzx|wvj/);

    await (await openSession(fake, tools)).send('Go on');
    expect([fake.requests.length, fake.refusals]).toEqual([4, []]);
  },
);

test('a prompt in another tab starts a new conversation, without the old approvals', async () => {
  const fake = await fakeOf('gemini', call('add'), 'Added', call('add'), 'Denied');
  const { session, send, active } = await openSession(fake, [{ name: 'add' }]);
  const answers = ['site', 'deny'];
  session.approvals.subscribe((pending) => pending?.answer(answers.shift()));
  await send('One');
  active.setState({ id: 2, host: fakeHost([{ name: 'add' }]) }, true);
  await send('Two');
  expect([fake.requests[2].prompts, active.getState().host.calls]).toEqual([['Two'], []]);
  await expect.poll(() => session.archive.list()).toHaveLength(2);
});

test('a preview starts by itself only once allowed, and never in step mode', async () => {
  const pay = {
    name: 'pay',
    sideEffect: 'irreversible',
    inputSchema: { properties: { dryRun: {} } },
  };
  const fake = await fakeOf('gemini', ...[1, 2, 3].map((n) => call('pay', { n })), 'Done');
  const { panel, session, send, active } = await openSession(fake, [pay]);
  const pending = () => session.approvals.getState();
  const askedAbout = (n) => expect.poll(() => pending()?.question.call.args.n).toBe(n);
  const run = send('Pay');

  await askedAbout(1);
  pending().question.allowPreviews(true);
  pending().answer('deny');
  await expect.poll(() => pending()?.preview?.outcome).toBe('ok');
  promptSettings(panel).setState({ stepMode: true });
  pending().answer('deny');
  await askedAbout(3);
  pending().answer('deny');
  await run;
  expect(active.getState().host.calls).toEqual([{ tool: 'pay', args: { n: 2, dryRun: true } }]);
});

test('two windows that go on with one conversation both keep theirs', async () => {
  const fake = await fakeOf('gemini', ({ prompt }) => `Re: ${prompt}`);
  const left = await openSession(fake);
  await left.send('Start');
  await storedWith('"text":"Re: Start"');
  const right = await openSession(fake);
  await left.send('Left');
  await right.send('Right');
  expect(await storedWith('"text":"Re: Right"')).toContain('Re: Left');
});

test('a prompt that failed can be taken back, and a draft without a key stays', async () => {
  const fake = await fakeOf('gemini', { finishReason: 'SAFETY' });
  const { panel, session, send, state } = await openSession(fake);
  await send('Risky');
  session.takeBackPrompt();
  expect(state()).toMatchObject({ draft: 'Risky', conversation: { entries: [] } });
  modelSettings(panel).setState({ keys: {} });
  await session.send();
  expect(state()).toMatchObject({ draft: 'Risky', pane: 'model' });
});

test('when storage fails, the run goes on and the failure is told', async () => {
  vi.stubGlobal('indexedDB', {
    open() {
      throw new Error('The disk is full');
    },
  });
  const { send, state } = await openSession(await fakeOf('gemini', 'Hello'));
  await send('Hi');
  expect(state().conversation.entries[1].text).toBe('Hello');
  await expect.poll(() => state().saveFailure).toBe('The disk is full');
});

test('the latest 50 conversations are kept', async () => {
  const archive = new Archive(new Masker());
  const now = vi.spyOn(Date, 'now');
  onTestFinished(() => now.mockRestore());
  for (let n = 1; n <= 52; n++) {
    now.mockReturnValue(n);
    await archive.save({ ...sample('conversation-v1'), id: `${n}` });
  }
  const ids = (await archive.list()).map(({ id }) => id);
  expect([ids.length, ids[0], ids.at(-1)]).toEqual([50, '52', '3']);
  await expect(archive.read('2')).rejects.toThrow('deleted');
});

test('a stored conversation of version 1 still opens, exports and goes on', async () => {
  await new Archive(new Masker()).save(sample('conversation-v1'));
  const fake = await fakeOf('openai', 'Yes');
  const { send, state } = await openSession(fake);
  expect(JSON.parse(exportConversation(state().conversation, new Masker()))).toEqual(
    sample('conversation-export-v1'),
  );
  await send('Sure?');
  expect(fake.requests[0].prompts).toEqual(['What is on my list?', 'Sure?']);
});

test('stored settings of version 1 still open, and a key stays with its base URL', async () => {
  const panel = panelOn([], { model: sample('model-v1'), prompt: sample('prompt-v1') });
  await promptSettings(panel).loaded;
  expect(promptSettings(panel).getState()).toMatchObject({ stepMode: true, resultChars: 4000 });
  expect((await currentModel(panel)).name).toBe('gemini-pro-latest');
  modelSettings(panel).setState({ choices: { gemini: { baseUrl: 'http://127.0.0.1:9' } } });
  expect(await currentModel(panel)).toBeUndefined();
});

const PAY = {
  name: 'pay',
  sideEffect: 'write',
  inputSchema: { properties: { idempotencyKey: {}, pin: {} } },
};

function approveAll(session) {
  session.approvals.subscribe((pending) => pending?.answer('once'));
}

test('a write is saved as sent before it is sent, and its repeat is known despite a masked PIN', async () => {
  const payment = call('pay', { amount: 5, pin: '4711' });
  const fake = await fakeOf('gemini', payment, payment, 'Paid');
  let savedWhenSent;
  const execute = () => {
    const last = saves.mock.settledResults.findLastIndex(({ type }) => type === 'fulfilled');
    savedWhenSent = saves.mock.calls[last][0].entries[1]?.calls[0];
    return new Promise(() => {});
  };
  const first = await openSession(fake, [{ ...PAY, execute }]);
  const saves = vi.spyOn(first.session.archive, 'save');
  approveAll(first.session);
  void first.send('Pay');
  await expect.poll(() => savedWhenSent?.phase).toBe('running');
  const [{ args }] = first.active.getState().host.calls;
  expect(await storedWith(args.idempotencyKey)).not.toContain('"4711"');

  const second = await openSession(fake, [PAY]);
  approveAll(second.session);
  await second.session.resume();
  expect(second.active.getState().host.calls).toEqual([{ tool: 'pay', args }]);
  first.state().stop();
});

test('masking leaves the numbers and the keys of a saved conversation alone', async () => {
  const execute = () => ({ password: null, n: 91234567 });
  const logIn = call('logIn', { pin: 2, passcode: '123456', secret: 'password' });
  const answer = 'You have 2 items, total 2.50';
  const fake = await fakeOf('gemini', logIn, answer);
  const { send, state } = await openSession(fake, [{ name: 'logIn', ...READ, execute }]);
  await send('Log in');
  const { entries } = JSON.parse(exportConversation(state().conversation, new Masker()));
  expect(entries[1].calls[0].response.output).toEqual(execute());
  expect([entries[1].calls[0].asked.args, entries[2].text]).toEqual([{}, answer]);
});

test('a password from an earlier call, or in broken JSON, is not stored', async () => {
  const broken = call('logIn', '{"user": "ann", "password": "kqj-zzv-kqj", ');
  const fake = await fakeOf('openai', broken, 'All done');
  const { panel, send } = await openSession(fake, [{ name: 'logIn', ...READ }]);
  maskerOf(panel).learnArguments({}, { password: 'qzx-wvj-qzx' });
  await send('Is qzx-wvj-qzx right?');
  expect(await storedWith('All done')).not.toMatch(/qzx|kqj/);
});

test('an unfinished call of version 1 may have acted, and one of version 2 keeps its key', async () => {
  const old = sample('conversation-v1');
  const [prompt, step] = old.entries;
  const unfinished = { ...step, calls: [{ asked: step.calls[0].asked }] };
  await new Archive(new Masker()).save({ ...old, entries: [prompt, unfinished] });
  const { entries } = await new Archive(new Masker()).read(old.id);
  expect(historyOf(entries).at(-1).responses[0].warning).toContain('may have acted');

  await new Archive(new Masker()).delete(old.id);
  const current = sample('conversation-v2');
  await new Archive(new Masker()).save(current);
  const fake = await fakeOf('gemini', call('pay', { amount: 5, pin: '4711' }), 'Paid');
  const { session, active } = await openSession(fake, [PAY]);
  approveAll(session);
  await session.resume();
  expect(active.getState().host.calls[0].args.idempotencyKey).toBe(
    current.entries[1].calls[0].start.args.idempotencyKey,
  );
});

test('stored settings of version 2 and drafts open, and a saved draft has no API key', async () => {
  const disk = {
    model: sample('model-v1'),
    prompt: sample('prompt-v2'),
    'prompt-drafts': sample('prompt-drafts-v1'),
  };
  const panel = panelOn([], disk);
  const { store } = sessionOf(panel);
  await expect.poll(() => store.getState()).toMatchObject({ ready: true, draft: 'Add milk' });
  expect(promptSettings(panel).getState().debuggingTools).toBe(true);

  const [key] = Object.values(modelSettings(panel).getState().keys);
  store.setState({ draft: `Is ${key} valid?` });
  await expect.poll(() => disk['prompt-drafts'].state.drafts[0].text).toBe('Is •••••• valid?');
  expect(store.getState().draft).toContain(key);
});

test('a patch gives back any text', () => {
  const text = fc.stringMatching(/^[ab]{0,8}$/);
  const property = fc.property(text, text, (before, after) => {
    expect(applyPatch(before, patchBetween(before, after))).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

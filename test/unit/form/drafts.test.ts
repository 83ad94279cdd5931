import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createStore } from 'zustand';
import { asJson, readDraft } from '../../../src/core/calls/form/draft.ts';
import { entryOf } from '../../../src/core/calls/form/entry.ts';
import { withoutPasswords } from '../../../src/core/calls/form/secrets.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { draftsOf, LARGEST_DRAFT, MOST_DRAFTS } from '../../../src/ui/features/form/drafts.ts';
import { Panel } from '../../../src/ui/panel.ts';
import { toolOf } from '../../fakes/host.ts';
import { fakeStorage } from '../../fakes/storage.ts';

/** A panel's drafts, over a storage that outlives the panel. */
async function openPanel(disk) {
  const tabs = { active: createStore(() => undefined) };
  const drafts = draftsOf(new Panel({ tabs, storage: fakeStorage(disk), memory: fakeStorage() }));
  await expect.poll(() => drafts.isLoaded.getState(), { interval: 1 }).toBe(true);
  return drafts;
}

const valueIn = (drafts, tool) => {
  const { draft } = drafts.of(tool).getState();
  return draft && readDraft(draft).value;
};

const login = toolOf({
  name: 'login',
  inputSchema: {
    properties: {
      code: { format: 'password' },
      keys: { items: { properties: { key: { writeOnly: true } } } },
    },
  },
  form: { autoSubmit: false, passwords: ['word'] },
});

test('a draft outlives the panel, and its password does not', async () => {
  const disk = {};
  const first = await openPanel(disk);
  first.edit(login, { entry: entryOf({ user: 'ada', code: 'hunter2' }) });
  await expect.poll(() => disk.drafts).toMatchObject({ version: 2 });
  expect(valueIn(first, login)).toEqual({ user: 'ada', code: 'hunter2' });

  const second = await openPanel(disk);
  expect(valueIn(second, login)).toEqual({ user: 'ada' });
  expect(valueIn(second, { ...login, origin: 'https://other.example' })).toBeUndefined();
});

test('only the latest drafts are stored, and none that is too large', async () => {
  const disk = {};
  const drafts = await openPanel(disk);
  for (let n = 0; n <= MOST_DRAFTS; n++)
    drafts.edit({ ...login, name: `t${n}` }, { entry: entryOf({ n }) });
  drafts.edit(login, { entry: entryOf({ text: 'x'.repeat(LARGEST_DRAFT) }) });
  await expect.poll(() => disk.drafts?.state.drafts).toHaveLength(MOST_DRAFTS);
  expect(drafts.of(login).getState().tooLarge).toBe(true);

  const reopened = await openPanel(disk);
  const values = ['t0', 't1', 'login'].map((name) => valueIn(reopened, { ...login, name }));
  expect(values).toEqual([undefined, { n: 1 }, undefined]);
});

test('drafts of version 1 still open', async () => {
  const sample = readFileSync(new URL('../../formats/drafts-v1.json', import.meta.url), 'utf8');
  const drafts = await openPanel({ drafts: JSON.parse(sample) });
  expect(valueIn(drafts, toolOf({ name: 'book' }))).toEqual({
    name: 'Ada',
    seats: 2,
    tags: [true],
    extra: { a: 1 },
  });
  expect(valueIn(drafts, toolOf({ name: 'search' }))).toEqual({ query: 'jazz' });
});

test('drafts of version 2 open with the key of an unanswered call', async () => {
  const sample = readFileSync(new URL('../../formats/drafts-v2.json', import.meta.url), 'utf8');
  const drafts = await openPanel({ drafts: JSON.parse(sample) });
  const pay = toolOf({ name: 'pay' });
  const { unansweredKey } = drafts.of(pay).getState().draft;
  expect(unansweredKey).toBe('5a1c9d0e-3b7f-4e62-8a14-6c2d9e0f7b35');
  expect(valueIn(drafts, pay)).toEqual({ amount: 12, idempotencyKey: unansweredKey });
});

describe('no password is stored', () => {
  const holding = (key, entry, rest = {}) => ({
    entry: { kind: 'object', members: [{ id: 0, key, entry, ...rest }] },
  });
  const secrets = {
    word: 'hunter2',
    code: 'hunter2',
    keys: [{ key: 'hunter2' }],
    a: { newPassword: 'hunter2' },
  };

  test.for([
    ['from the form', login, { entry: entryOf(secrets) }],
    ['from the JSON view', login, asJson({ entry: entryOf(secrets) })],
    ['from broken JSON', login, { entry: entryOf({}), json: '{"code": "hunter2' }],
    [
      'from broken JSON, known by its name alone',
      {},
      { entry: entryOf({}), json: '{password: hunter2' },
    ],
    [
      'from a name given twice',
      {},
      { entry: entryOf({}), json: '{"password": "hunter2", "password": ""}' },
    ],
    [
      "from a field's JSON editor",
      login,
      holding('keys', { kind: 'json', text: '[{"key": "hunter2"}]' }),
    ],
    ['from a URL', {}, { entry: entryOf({ db: 'db://ann:hunter2@host' }) }],
    [
      'from a URL in broken JSON',
      {},
      { entry: entryOf({}), json: '{"db": "db://ann:hunter2@host' },
    ],
    [
      'from a field that repeats it',
      login,
      { entry: entryOf({ code: 'hunter2', note: 'use hunter2' }) },
    ],
    ['from an unfinished number', login, holding('code', { kind: 'number', text: 'hunter2' })],
    ['from a hidden field', login, holding('code', entryOf('hunter2'), { parked: true })],
  ])('%s', ([, tool, draft]) => {
    expect(JSON.stringify(withoutPasswords(tool, draft, new Masker()))).not.toContain('hunter2');
  });

  test('from an earlier call, while half-typed passwords are not learnt', () => {
    const masker = new Masker();
    masker.learn('hunter2');
    const draft = { entry: entryOf({ user: 'ada', note: 'was hunter2', code: 'letmein' }) };
    expect(readDraft(withoutPasswords(login, draft, masker)).value).toEqual({ user: 'ada' });
    expect(masker.text('letmein')).toBe('letmein');
  });

  test('and the rest is', () => {
    const draft = asJson({ entry: entryOf({ user: 'ada', ...secrets }) });
    expect(readDraft(withoutPasswords(login, draft, new Masker())).value).toEqual({
      user: 'ada',
      keys: [{}],
      a: {},
    });
    expect(withoutPasswords({}, { entry: entryOf({}), json: '{"half' }, new Masker()).json).toBe(
      '{"half',
    );
  });
});

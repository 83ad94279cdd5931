import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CAUGHT_WRITING } from '../../src/ui/features/reads/caught-writing.ts';
import { READ_REQUESTS } from '../../src/ui/features/reads/read-requests.ts';
import { AUDIT_SETTINGS } from '../../src/ui/features/audit/audit-settings.ts';
import { BASELINES, contractOf } from '../../src/ui/features/audit/baselines.ts';
import { SETTINGS } from '../../src/ui/settings.ts';
import { createStored } from '../../src/ui/stored.ts';
import { fakeStorage } from '../fakes/storage.ts';

const sample = (key = 'settings') =>
  JSON.parse(readFileSync(`test/formats/${key}-v1.json`, 'utf8'));

async function open(storage, format = SETTINGS, failures = []) {
  const store = createStored(storage, format, (error) => failures.push(error));
  await store.loaded;
  return store;
}

// The states are written out. One that was built from the format and the sample would still match
// after a field had been renamed without a migration.
test.for([
  {
    format: SETTINGS,
    state: {
      callTimeoutMs: 42_000,
      effects: { 'https://shop.example checkout': 'irreversible' },
      notSecret: {},
      splits: { tools: 0.5 },
    },
  },
  {
    format: AUDIT_SETTINGS,
    state: {
      preset: 'strict',
      rules: { 'name-namespaced': 'off' },
      configName: 'toolscope.config.json',
    },
  },
  { format: CAUGHT_WRITING, state: { tools: ['https://shop.example orders.list'] } },
  {
    format: READ_REQUESTS,
    state: { sites: { 'https://shop.example': ['POST /api/lookup', 'POST /graphql GetProfile'] } },
  },
])('$format.key of version 1 still opens', async ({ format, state }) => {
  expect((await open(fakeStorage(sample(format.key)), format)).getState()).toEqual(state);
});

test('a chosen contract of version 1 still opens', async () => {
  const { sites } = (await open(fakeStorage(sample('contracts')), BASELINES)).getState();
  expect(contractOf(sites['https://shop.example']).routes).toMatchObject([
    { path: '/', tools: [{ name: 'search', description: 'Finds products by their name.' }] },
  ]);
});

test('a change made before the saved state has loaded loses none of it', async () => {
  const disk = sample();
  createStored(fakeStorage(disk), SETTINGS, (error) => expect.fail(error)).setState({
    callTimeoutMs: 1000,
  });
  await expect
    .poll(() => disk.settings.state)
    .toEqual({ ...sample().settings.state, notSecret: {}, callTimeoutMs: 1000 });
});

test("a second window takes over the first one's change", async () => {
  const storage = fakeStorage();
  const [first, second] = [await open(storage), await open(storage)];
  first.setState({ callTimeoutMs: 1000 });
  await expect.poll(() => second.getState().callTimeoutMs).toBe(1000);
});

test('an earlier version is migrated', async () => {
  const migrate = ({ callTimeoutMs }) => ({ seconds: callTimeoutMs / 1000 });
  const store = await open(fakeStorage(sample()), {
    key: 'settings',
    version: 2,
    initial: {},
    migrate,
  });
  expect(store.getState()).toEqual({ seconds: 42 });
});

test('what a later release wrote, or what could not be read, is never overwritten', async () => {
  const version = SETTINGS.version + 1;
  const later = { settings: { version, state: { unknown: true } } };
  const unreadable = sample();
  const broken = { ...fakeStorage(unreadable), get: () => Promise.reject(new Error('disk error')) };
  for (const storage of [fakeStorage(later), broken]) {
    const failures = [];
    (await open(storage, SETTINGS, failures)).setState({ callTimeoutMs: 1000 });
    await expect.poll(() => failures.length).toBe(2);
  }
  expect(later).toEqual({ settings: { version, state: { unknown: true } } });
  expect(unreadable).toEqual(sample());
});

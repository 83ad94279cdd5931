import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../src/ui/settings.ts';
import { createStored } from '../../src/ui/stored.ts';
import { fakeStorage } from '../fakes/storage.ts';

const sample = () => JSON.parse(readFileSync('test/formats/settings-v1.json', 'utf8'));

async function open(storage, format = SETTINGS, failures = []) {
  const store = createStored(storage, format, (error) => failures.push(error));
  await store.loaded;
  return store;
}

test('settings of version 1 still open', async () => {
  expect((await open(fakeStorage(sample()))).getState()).toEqual(sample().settings.state);
});

test('a change made before the saved state has loaded loses none of it', async () => {
  const disk = sample();
  createStored(fakeStorage(disk), SETTINGS, (error) => expect.fail(error)).setState({
    callTimeoutMs: 1000,
  });
  await expect
    .poll(() => disk.settings.state)
    .toEqual({ ...sample().settings.state, callTimeoutMs: 1000 });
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
  const later = { settings: { version: 2, state: { unknown: true } } };
  const unreadable = sample();
  const broken = { ...fakeStorage(unreadable), get: () => Promise.reject(new Error('disk error')) };
  for (const storage of [fakeStorage(later), broken]) {
    const failures = [];
    (await open(storage, SETTINGS, failures)).setState({ callTimeoutMs: 1000 });
    await expect.poll(() => failures.length).toBe(2);
  }
  expect(later).toEqual({ settings: { version: 2, state: { unknown: true } } });
  expect(unreadable).toEqual(sample());
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTINGS, withNotSecret } from '../../../src/ui/settings.ts';
import { createStored } from '../../../src/ui/stored.ts';
import { fakeStorage } from '../../fakes/storage.ts';

test('settings of version 2 open, and a field that is not secret can be taken back', async () => {
  const sample = JSON.parse(readFileSync('test/formats/settings-v2.json', 'utf8'));
  const settings = createStored(fakeStorage(structuredClone(sample)), SETTINGS, expect.unreachable);
  await settings.loaded;
  expect(settings.getState()).toEqual(sample.settings.state);
  settings.setState(withNotSecret('https://board.example setPin', '/pin', false));
  expect(settings.getState().notSecret).toEqual({});
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KnownValues } from '../../../src/core/calls/known-values.ts';
import { maskRecord } from '../../../src/core/calls/mask-record.ts';
import { toolChanges } from '../../../src/core/runs/lint/drift/tool-changes.ts';
import { secretsOfLogin, valuesOfHeader } from '../../../src/core/secrets/login.ts';
import { MASK } from '../../../src/core/secrets/masked.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { clip } from '../../../src/core/base/text.ts';
import { recordOf } from '../../fakes/records.ts';

const TOKEN = 'k9Qz7Lm2Xw4Vb8Nc1Rt6Yp3Hd5J';
const UUID = '0b0c6a52-5d1e-4a0e-9f59-0f6f2f0e8a11';

const resultOf = (masker, result, more) =>
  maskRecord(masker, {}, recordOf({ result: JSON.stringify(result), ...more })).record.result;

describe('results', () => {
  test.each(['password', 'accessToken', 'api_key', 'sessionToken', 'privateKey', 'token'])(
    'a %s is masked there, and in later calls',
    (name) => {
      const masker = new Masker();
      const wrapped = {
        content: [{ type: 'text', text: JSON.stringify({ user: { [name]: TOKEN } }) }],
      };
      expect(resultOf(masker, wrapped)).not.toContain(TOKEN);
      expect(masker.text(`Hello ${TOKEN}`)).toBe(`Hello ${MASK}`);
    },
  );

  test('a word is masked under its name, and nowhere else', () => {
    const masker = new Masker();
    expect(resultOf(masker, { password: 'changed' })).toBe(`{"password":"${MASK}"}`);
    expect(masker.text('The effect changed')).toBe('The effect changed');
  });

  test('a passphrase is masked', () => {
    expect(resultOf(new Masker(), { password: 'correct horse battery' })).toBe(
      `{"password":"${MASK}"}`,
    );
  });

  test.for([
    [{ errors: { password: 'required' } }],
    [{ password: ['is too short'] }],
    [{ password: 'Must have 8 characters' }],
    [{ nextPageToken: TOKEN, token: 'USDC', sessionId: UUID, pin: 13, key: TOKEN }],
  ])('%j is left', ([result]) => {
    expect(resultOf(new Masker(), result)).toBe(JSON.stringify(result));
  });

  test('a made-up password is masked in its own call alone', () => {
    const masker = new Masker();
    const call = { caller: 'check', args: { password: 'sample text 1' } };
    expect(resultOf(masker, { password: 'sample text 1' }, call)).not.toContain('sample');
    expect(masker.text('sample text 1')).toBe('sample text 1');
  });

  test('a credential is not offered as another tool’s input', () => {
    const values = new KnownValues();
    values.learn('get_user', JSON.stringify({ password: TOKEN, user: 'ann' }));
    expect([
      values.find('sign_in', 'password').length,
      values.find('sign_in', 'user').length,
    ]).toEqual([0, 1]);
  });
});

describe('logins', () => {
  const session = JSON.stringify({ access_token: TOKEN, token_type: 'bearer', user: { id: UUID } });

  test.for([
    ['a cookie of any name', [{ name: 'x', value: TOKEN }]],
    ['a signed cookie', [{ name: 'connect.sid', value: `s%3A${TOKEN}.abc` }]],
    ['JSON in Base64', [{ name: 'sb-auth', value: `base64-${btoa(session)}` }]],
    ['JSON in storage', [{ name: 'state', value: session, mayBeData: true }]],
    ['a bearer header', valuesOfHeader('Authorization', `Bearer ${TOKEN}`)],
    ['a Basic header', valuesOfHeader('Authorization', `Basic ${btoa(`ann:${TOKEN}`)}`)],
    ['a Cookie header', valuesOfHeader('Cookie', `theme=dark; s=${TOKEN}`)],
  ])('finds the token in %s, and no other value', ([, stored]) => {
    const secrets = [...secretsOfLogin(stored)];
    expect(secrets).toContain(TOKEN);
    for (const other of [UUID, 'bearer', 'dark']) expect(secrets).not.toContain(other);
  });

  test('the app’s own data stays readable', () => {
    const todo = {
      id: TOKEN,
      list: UUID,
      due: '2026-12-30T10:00:00.000Z',
      sku: 'TEA-2026-GREEN',
      key: 'settings',
    };
    const stored = [
      { name: 'todos', value: JSON.stringify({ todos: [todo], selected: TOKEN }), mayBeData: true },
      { name: 'theme', value: 'solarized-light' },
      ...valuesOfHeader('Accept-Language', 'de-CH, de;q=0.9'),
    ];
    expect([...secretsOfLogin(stored)]).toEqual([]);
  });
});

test('no cut leaves more than three characters of a secret', () => {
  const secrets = fc.stringMatching(/^Q7[A-Z0-9+/]{10,150}$/);
  const spell = fc.constantFrom((text) => text, encodeURIComponent);
  const cutLeavesNothing = (secret, spelt, size) => {
    const masker = new Masker();
    masker.learn(secret);
    expect(masker.text(clip(`said ${spelt(secret)} then`, size))).not.toMatch(/[A-Z\d+/]{4}/);
  };
  fc.assert(fc.property(secrets, spell, fc.integer({ min: 6, max: 200 }), cutLeavesNothing), {
    seed: 3,
  });
});

test('a whole report keeps its own words, and loses the secrets that were learnt late', () => {
  const masker = new Masker();
  for (const secret of ['summary', TOKEN]) masker.learn(secret);
  expect(masker.output(`<summary>${TOKEN}</summary>`)).toBe(`<summary>${MASK}</summary>`);
});

test('a mask in a contract matches another token, and hides no other change', () => {
  const changes = (description) =>
    toolChanges({ name: 'a', description: `Acts as ${MASK}.` }, { name: 'a', description });
  expect(changes(`Acts as ${TOKEN}.`)).toEqual([]);
  expect(changes(`Acts as ${TOKEN}. Deletes all orders.`)).toHaveLength(1);
});

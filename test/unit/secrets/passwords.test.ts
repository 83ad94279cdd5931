import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isPasswordName } from '../../../src/core/secrets/names.ts';
import { splitPasswords, withPasswords } from '../../../src/core/secrets/arguments.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { MASK } from '../../../src/core/secrets/masked.ts';
import { maskRecord } from '../../../src/core/calls/mask-record.ts';
import { recordOf } from '../../fakes/records.ts';

const SECRET = { type: 'string', format: 'password' };
const pointersOf = (tool, args) => splitPasswords(tool, args).passwords.map((p) => p.pointer);

describe('names', () => {
  test.each(
    'password newPassword PASSWORD user[password] password_confirmation password2 pwd passphrase apiKey api_key clientSecret accessToken pin cvv pass pw db_pass passwordText password_plain secretValue sessionToken privateKey'.split(
      ' ',
    ),
  )('%s is a password', (name) => expect(isPasswordName(name)).toBe(true));

  test.each(
    'passport passengers passwordHint passwordLength pinCode spin secretary pageToken idempotencyKey boardingPass bypass passwordless passwordChangedAt secretSanta'.split(
      ' ',
    ),
  )('%s is not', (name) => expect(isPasswordName(name)).toBe(false));
});

describe('splitPasswords', () => {
  test.each([
    ['format', { properties: { a: SECRET } }, { a: 'x', b: 'y' }, ['/a']],
    ['writeOnly', { properties: { a: { writeOnly: true } } }, { a: { b: 1 } }, ['/a/b']],
    ['a nullable', { properties: { a: { anyOf: [SECRET, {}] } } }, { a: 'x' }, ['/a']],
    ['a branch', { if: {}, else: { properties: { a: SECRET } } }, { a: 'x' }, ['/a']],
    ['items', { properties: { a: { items: SECRET } } }, { a: ['x', 'y'] }, ['/a/0', '/a/1']],
    ['a tuple', { properties: { a: { prefixItems: [{}, SECRET] } } }, { a: [1, 2] }, ['/a/1']],
    ['a map', { properties: { a: {} }, additionalProperties: SECRET }, { a: 1, b: 2 }, ['/b']],
    ['a name without a schema', undefined, { list: [{ pwd: 'x' }] }, ['/list/0/pwd']],
    [
      'a reference',
      { properties: { a: { $ref: '#/$defs/A%20B' } }, $defs: { 'A B': SECRET } },
      { a: 'x' },
      ['/a'],
    ],
    [
      'a cyclic reference',
      { allOf: [{ $ref: '#' }], properties: { a: SECRET, next: { $ref: '#' } } },
      { next: { next: { a: 'x' } } },
      ['/next/next/a'],
    ],
    ['a repeat', {}, { password: 'hunter2', check: 'hunter2' }, ['/password', '/check']],
    ['no repeat by chance', {}, { cvv: 123, amount: 123 }, ['/cvv']],
    ['nothing in pins on a map', {}, { pins: [{ lat: 1, lng: 2 }] }, []],
    ['nothing in a switch or a blank', {}, { showPassword: true, password: '' }, []],
  ])('finds %s', (_, inputSchema, args, pointers) => {
    expect(pointersOf({ inputSchema }, args)).toEqual(pointers);
  });

  test("finds a form's password control, whatever its name", () => {
    const tool = { form: { autoSubmit: true, passwords: ['word'] } };
    expect(splitPasswords(tool, { user: 'ann', word: 'x' }).args).toEqual({ user: 'ann' });
  });

  test('takes arguments of any depth', () => {
    const args = JSON.parse(`${'{"a":'.repeat(50_000)}{"password":"x"}${'}'.repeat(50_000)}`);
    expect(JSON.stringify(splitPasswords({}, args).args)).not.toContain('"x"');
  });

  test('withPasswords undoes it', () => {
    const key = fc.constantFrom('password', 'a/b', '__proto__', 'pin');
    const args = fc.dictionary(key, fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue())));
    fc.assert(
      fc.property(args.map(JSON.stringify), (json) => {
        const split = splitPasswords({}, JSON.parse(json));
        expect(withPasswords(split.args, split.passwords)).toEqual(JSON.parse(json));
      }),
      { seed: 1 },
    );
  });

  test('a pointer from a file reaches no prototype', () => {
    const passwords = ['/__proto__/x', '/constructor/prototype/x', '/list/length', ''];
    const whole = withPasswords(
      { list: [] },
      passwords.map((pointer) => ({ pointer, value: 'y' })),
    );
    expect(whole).toEqual({ list: [] });
    expect({}.x).toBeUndefined();
  });
});

describe('maskRecord', () => {
  const redacted = (fields) => maskRecord(new Masker(), {}, recordOf(fields)).record;

  test('masks every echo of a password', () => {
    const password = 'hunter "2" & é\\';
    const record = redacted({
      args: { user: 'ann', password },
      url: `https://shop.example/?${new URLSearchParams({ p: password })}`,
      result: JSON.stringify({ password, text: JSON.stringify({ password }) }),
      error: { name: 'Error', message: `Bad ${password}`, stack: `Error: Bad ${password}` },
      problems: [{ pointer: '/password', message: `${password} is weak` }],
      agentError: password,
      note: `Led to /in?p=${encodeURIComponent(password)}`,
    });
    expect(JSON.stringify(record)).not.toContain('hunter');
    expect(record.args).toEqual({ user: 'ann' });
    expect(JSON.parse(record.result).password).toBe(MASK);
  });

  test('a short password is masked as a word only', () => {
    const { result } = redacted({ args: { password: 'a' }, result: '{"was":"a","name":"Ada"}' });
    expect(result).toBe(`{"was":"${MASK}","name":"Ada"}`);
  });

  test('masks a password that an earlier form left in the address', () => {
    const { url } = redacted({ url: 'https://ann:x@shop.example/?q=1&user%5Bpassword%5D=x#top' });
    expect(url).toBe(`https://ann:${MASK}@shop.example/?q=1&user%5Bpassword%5D=${MASK}#top`);
  });

  test("masks an earlier call's password", () => {
    const masker = new Masker();
    masker.learnArguments({}, { password: 'hunter2' });
    const { record } = maskRecord(masker, {}, recordOf({ url: `/?word=hunter2` }));
    expect(record.url).toBe(`/?word=${MASK}`);
  });

  test('leaves a call without passwords as it was', () => {
    const record = recordOf({ args: { q: 'password' }, result: '{"passwordPolicy":"strict"}' });
    expect(maskRecord(new Masker(), {}, record)).toEqual({ record, passwords: [] });
  });
});

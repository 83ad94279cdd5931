import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pack, toEntry } from '../../../src/core/calls/log/entry.ts';
import { withPasswords } from '../../../src/core/secrets/arguments.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { MASK } from '../../../src/core/secrets/masked.ts';
import { maskRecord } from '../../../src/core/calls/mask-record.ts';
import { recordOf } from '../../fakes/records.ts';
import { leaksIn, plantedSecrets, SCHEMA, SPELLINGS } from '../../support/planted-secrets.ts';

function after(args, masker = new Masker()) {
  masker.learnArguments({}, args);
  return masker;
}

describe('what is masked', () => {
  test('a secret in any spelling', () => {
    const unit = fc.constantFrom(...'a4n "\\%+&/é😀<\n'.match(/./gsu));
    const part = fc.string({ unit, maxLength: 40, size: 'max' });
    fc.assert(
      fc.property(part, part, fc.constantFrom(...SPELLINGS), (head, tail, spell) => {
        const password = `${head}zebra7${tail}`;
        expect(after({ password }).text(spell(password))).not.toContain('zebra7');
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test.each(['a:', 'an:', 'ann:'])('a secret inside Base64, after %s', (user) => {
    const masked = after({ password: 'hunter2!x' }).text(`Basic ${btoa(`${user}hunter2!x`)}`);
    expect(masked).toMatch(new RegExp(`^Basic .{0,6}${MASK}.{0,4}$`));
  });

  test("a recent password in a later call's arguments, which can be restored", () => {
    const args = { same: 'hunter2', dsn: 'host=db pw=hunter2', n: 1 };
    const split = after({ password: 'hunter2' }).split({}, args);
    expect(split.args).toEqual({ dsn: `host=db pw=${MASK}`, n: 1 });
    expect(withPasswords(split.args, split.passwords)).toEqual(args);
  });

  test('a password in a URL or in JSON inside an argument, there and later', () => {
    const masker = new Masker();
    const args = { dsn: 'db://ann:p%40ss-1@host', body: '{"password":"hunter2"}', pwd: 'x' };
    expect(masker.arguments({}, args)).toEqual({
      dsn: `db://ann:${MASK}@host`,
      body: `{"password":"${MASK}"}`,
      pwd: MASK,
    });
    expect(masker.text('p@ss-1, hunter2')).toBe(`${MASK}, ${MASK}`);
  });

  test.each([
    '{"user":"ann","password":"hunter2',
    '{"user":"ann","password":"hunter2}',
    "{'user':'ann','password':'hunter2'}",
    '{user: ann, password: hunter2}',
    '{"user":"ann","word" "hunter2",}',
    '{\\"user\\":\\"ann\\",\\"password\\":\\"hunter2\\"}',
  ])('a password in the broken JSON %s', (json) => {
    const masker = new Masker();
    const tool = { inputSchema: { properties: { word: { format: 'password' } } } };
    expect(masker.arguments(tool, json)).toMatch(new RegExp(`^.*ann.*word\\W*${MASK}$`));
    expect(masker.text('It is hunter2.')).toBe(`It is ${MASK}.`);
  });

  test.each(['http://ann:s3cr%23t@host/', 'http://ann:s3cr#t@host/', 'ann:s3cr#t@host:3000'])(
    'the password of the address %s',
    (address) => {
      const masker = new Masker();
      masker.learnAddress(address);
      expect(masker.text(`${address} s3cr#t`)).not.toContain('s3cr');
    },
  );

  test('a secret as long as a file, whole or cut off', () => {
    const password = Array.from({ length: 2000 }, (_, index) => `line ${index}\n`).join('');
    const masker = after({ password });
    expect(masker.text(`<${JSON.stringify(password)}>`)).toBe(`<"${MASK}">`);
    expect(masker.text(`${password.slice(0, 10_000)}…`)).toBe(`${MASK}…`);
  });

  test('every part of a record', () => {
    const error = { name: 'Error', message: 'Bad hunter2' };
    const record = recordOf({
      args: { password: 'hunter2' },
      frame: { position: '1', url: 'https://shop.example/hunter2' },
      error: { ...error, cause: error, errors: [error], fields: { got: ['hunter2'] } },
      trace: { dialogs: [{ type: 'prompt', message: 'hunter2?', answer: 'hunter2' }] },
    });
    expect(JSON.stringify(maskRecord(new Masker(), {}, record).record)).not.toContain('hunter2');
  });

  test('a secret anywhere in a call, in its line of the log and in the next', () => {
    fc.assert(
      fc.property(plantedSecrets, (planted) => {
        const masker = new Masker();
        for (const { args, echo } of planted) {
          const error = { name: 'Error', message: echo };
          const result = JSON.stringify({ args, echo });
          for (const call of [
            { args, result },
            { args: { note: echo }, error },
          ]) {
            const { line } = pack(toEntry(recordOf(call), { inputSchema: SCHEMA }, masker));
            expect(leaksIn(line)).toEqual([]);
          }
        }
      }),
      { seed: 1 },
    );
  });

  test('a short secret, in its own scope only', () => {
    const masker = new Masker();
    const scope = after({ pin: 4821, cvv: '123' }, masker.scope());
    expect(scope.text('Use 4821, my CVV is 123, for 123 items')).toBe(
      `Use ${MASK}, my CVV is ${MASK}, for 123 items`,
    );
    expect(scope.text('{"cvv":123,"total":123}')).toBe(`{"cvv":"${MASK}","total":123}`);
    expect(masker.text('Room 4821')).toBe('Room 4821');
  });

  test('thousands of secrets: a scope keeps all, and a masker its keys and the recent ones', () => {
    const masker = new Masker();
    const scope = masker.scope();
    masker.keep('the-api-key');
    const secrets = Array.from({ length: 3000 }, () => crypto.randomUUID());
    for (const secret of secrets) scope.learn(secret);
    expect(scope.text(secrets.join(' '))).toBe(secrets.map(() => MASK).join(' '));
    expect(masker.value(['the-api-key', secrets[0], secrets.at(-500)])).toEqual([
      MASK,
      secrets[0],
      MASK,
    ]);
  });
});

describe('what is left alone', () => {
  test('other numbers, and the digits of large ones', () => {
    const json = '{ "n":91234567, "s":"91234567", "big":9007199254740993, "got":123456 }';
    expect(after({ password: '123456' }).text(json)).toBe(json.replace(':123456', `:"${MASK}"`));
  });

  test('short values that equal a PIN', () => {
    const scope = after({ pin: 2 }, new Masker().scope());
    for (const text of ['You have 2 items, total 2.50', '{"count":2,"id":"2"}']) {
      expect(scope.text(text)).toBe(text);
    }
  });

  test('keys and longer words, after the password "password"', () => {
    const masker = after({ password: 'password' });
    const inner = (value) => JSON.stringify({ password: value, note: 'No passwords' });
    const outer = (value) => JSON.stringify({ password: 1, text: inner(value) });
    expect(masker.text(outer('password'))).toBe(outer(MASK));
    expect(masker.value({ password: 'other' })).toEqual({ password: 'other' });
  });

  test('JSON stays JSON, whatever the secret', () => {
    const spans = [fc.jsonValue(), fc.nat(20), fc.integer({ min: 1, max: 12 })];
    fc.assert(
      fc.property(...spans, (value, start, length) => {
        const json = JSON.stringify({ value, more: [1234567.5, 'text "quoted"'] });
        const scope = after({ password: json.slice(start, start + length) }, new Masker().scope());
        expect(Object.keys(JSON.parse(scope.text(json)))).toEqual(['value', 'more']);
      }),
      { seed: 1 },
    );
  });

  test('a field that the schema declares not secret', () => {
    const inputSchema = { properties: { pin: { type: 'integer', 'x-secret': false } } };
    expect(new Masker().arguments({ inputSchema }, { pin: 13 })).toEqual({ pin: 13 });
  });

  test('a field that the user declares not secret, for that tool only', () => {
    const masker = new Masker({ notSecret: () => ({ 'https://a.example set': ['/all/*/pin'] }) });
    const args = { all: [{ pin: 13 }] };
    expect(masker.arguments({ origin: 'https://a.example', name: 'set' }, args)).toEqual(args);
    expect(masker.arguments({ origin: 'https://a.example', name: 'pay' }, args)).toEqual({
      all: [{ pin: MASK }],
    });
  });
});

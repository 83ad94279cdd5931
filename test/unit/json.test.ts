import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/base/errors.ts';
import { parseJsonFile } from '../../src/core/base/json/file.ts';
import { parseJson } from '../../src/core/base/json/parse.ts';

const read = (text, encoding = 'utf8') =>
  parseJsonFile(Buffer.from(text, encoding), 'tools.json').value;

test.for(['9007199254740993', '-12345678901234567891', '1e999', '1e-999'])(
  '%s is inexact, at its field',
  (literal) => {
    expect(parseJson(`{"a/b": [${literal}]}`).inexact).toEqual([
      { pointer: '/a~1b/0', message: expect.stringContaining(literal) },
    ]);
  },
);

test.for([
  '9007199254740992',
  '1e21',
  '100000000000000000000',
  '0.1',
  '3.14159265358979323846',
  '"9007199254740993"',
])('%s passes', (literal) => expect(parseJson(literal).inexact).toEqual([]));

test.for(['\ufeff{"a": [1]}', '{\r\n"a": [1]\r\n}\r\n', '{"a": [1,],}', '// note\n{"a": [1]}'])(
  'reads %j',
  (text) => {
    expect(read(text)).toEqual({ a: [1] });
  },
);

test('names the cause of a file that cannot be read', () => {
  expect(() => read('\ufeff{}', 'utf16le')).toThrow(/tools.json is not UTF-8.*PowerShell/);
  expect(() => read(' \n')).toThrow('tools.json is empty');
  expect(() => read('{\n  “a”: 1}')).toThrow(/line 2, column 3.*straight double quotes/);
  expect(() => read('['.repeat(100_000))).toThrow('nested too deeply');
});

test('keeps __proto__ as a name, in a lenient file too', () => {
  expect(Object.keys(read('{"__proto__": {"a": 1},}'))).toEqual(['__proto__']);
});

test('any damaged file gives a value or an InputError', () => {
  const damaged = fc
    .tuple(fc.json(), fc.nat(), fc.string({ maxLength: 3 }))
    .map(([json, at, junk]) => {
      const cut = at % json.length;
      return Buffer.from(json.slice(0, cut) + junk + json.slice(cut + 1));
    });
  fc.assert(
    fc.property(fc.oneof(damaged, fc.uint8Array()), (bytes) => {
      try {
        return parseJsonFile(bytes, 'file').value !== undefined;
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    { seed: 7, numRuns: 1000 },
  );
});

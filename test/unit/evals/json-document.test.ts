import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parseExact } from '../../../src/core/runs/evals/file/exact.ts';
import { bareValue, JsonDocument } from '../../../src/core/runs/evals/file/json-document.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';

test('an edit leaves all else byte for byte', () => {
  const around = (name) =>
    `// mine\r\n[\r\n\t{"2": 1.50, "name": ${name}, "id": 9007199254740993, "__proto__": {},},\r\n]`;
  expect(new JsonDocument(around('"a"')).set([0, 'name'], '"b"').text).toBe(around('"b"'));
});

test('what is added takes the file’s indentation and line breaks', () => {
  const source = new JsonDocument('[\r\n\t{\r\n\t\t"a": []\r\n\t}\r\n]');
  expect(source.insert([0, 'a'], 0, '1').set([0, 'b'], '[\n\t2\n]').text).toBe(
    '[\r\n\t{\r\n\t\t"a": [\r\n\t\t\t1\r\n\t\t],\r\n\t\t"b": [\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n]',
  );
});

test('of two equal keys, the one that counts is edited, and both are removed', () => {
  const source = new JsonDocument('{"a": 1, "b": 2, "a": 3}');
  expect(JSON.parse(source.set(['a'], '4').text)).toEqual({ a: 4, b: 2 });
  expect(source.remove(['a']).text).toBe('{"b": 2}');
});

test('a removal keeps the comments on the items around it', () => {
  const source = new JsonDocument('[\n  1, // one\n  2,\n  // three\n  3\n]');
  expect(source.remove([1]).text).toBe('[\n  1, // one\n  // three\n  3\n]');
});

test('a typed comment cannot swallow what follows its value', () => {
  expect(bareValue(' 1 // one')).toBe('1');
  expect(() => bareValue('{"a": }')).toThrow('line 1, column 7');
});

test('real files come back unchanged from a case added, moved and removed', (context) => {
  skipWithoutSharedData(context);
  for (const file of globSync('evals/**/*evals*.json', { cwd: SHARED_DATA, absolute: true })) {
    const source = new JsonDocument(readFileSync(file, 'utf8'));
    const edited = source.insert([], 1, source.get([0])).move([1], [], 0);
    expect(edited.remove([0]).text).toBe(source.text);
  }
});

test('edits of the text agree with the same edits of the value, in any layout', () => {
  const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
  const edit = fc.tuple(
    fc.constantFrom('set', 'insert', 'remove', 'move'),
    fc.nat(4),
    fc.nat(4),
    json,
  );
  const layout = fc.constantFrom(
    (items) => JSON.stringify(items),
    (items) => JSON.stringify(items, null, '\t').replaceAll('\n', '\r\n'),
    (items) =>
      `[ // a\n${items.map((item) => `${JSON.stringify(item)} /* , */, // b\n`).join('')}]`,
    (items) => `[${items.map((item) => `${JSON.stringify(item)} // b\n`).join(',')}]`,
  );
  fc.assert(
    fc.property(fc.array(json, { maxLength: 3 }), layout, fc.array(edit), (start, write, edits) => {
      const items = [...start];
      let source = new JsonDocument(write(items));
      for (const [kind, at, to, value] of edits) {
        const text = JSON.stringify(value, null, 2);
        if (kind === 'insert') source = source.insert([], at, text);
        if (kind === 'insert') items.splice(at, 0, value);
        else if (at >= items.length) continue;
        else if (kind === 'set') [source, items[at]] = [source.set([at], text), value];
        else {
          source = kind === 'move' ? source.move([at], [], to) : source.remove([at]);
          const taken = items.splice(at, 1);
          if (kind === 'move') items.splice(to, 0, ...taken);
        }
        expect(
          JSON.stringify(parseExact(source.text), (_, v) =>
            typeof v === 'bigint' ? Number(v) : v,
          ),
        ).toBe(JSON.stringify(items));
      }
    }),
    { seed: 6, numRuns: 400 },
  );
});

test('a path follows its value through edits', () => {
  const source = new JsonDocument('[{"a": [1, 2]}, {"b": 3}, {"c": 4}]');
  const edited = source
    .move([0], [], 2)
    .insert([2, 'a'], 0, '0')
    .renameKey([2, 'a'], 'z')
    .remove([0]);
  expect(edited.follow([0, 'a', 1])).toEqual([1, 'z', 2]);
  expect(edited.get([1, 'z', 2])).toBe('2');
  expect(edited.follow([1, 'b'])).toBeUndefined();
  expect(edited.follow([2, 'c'])).toEqual([0, 'c']);
});

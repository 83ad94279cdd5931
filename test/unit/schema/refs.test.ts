import { expect, test } from 'vitest';
import { resolveRef } from '../../../src/core/tools/schema/refs.ts';

const target = { type: 'string' };

test.for([
  ['#/$defs/a', { $defs: { a: target } }],
  ['#/definitions/a~1b%20c', { definitions: { 'a/b c': target } }],
  ['#/anyOf/1', { anyOf: [true, target] }],
  ['#name', { $defs: { a: { ...target, $anchor: 'name' } } }],
  ['#name', { definitions: { a: { ...target, $id: '#name' } } }],
  [
    'other.json',
    { $id: 'https://a.example/root.json', $defs: { a: { ...target, $id: 'other.json' } } },
  ],
  [
    'https://a.example/root.json#/$defs/a',
    { $id: 'https://a.example/root.json', $defs: { a: target } },
  ],
])('%s resolves', ([$ref, rest]) => {
  const holder = { $ref };
  expect(resolveRef({ ...rest, properties: { holder } }, holder)).toMatchObject(target);
});

test.for(['#/$defs/b', '#/constructor', '#/type', '#nobody', '#/%', 'https://a.example/s.json'])(
  '%s does not',
  ($ref) => {
    const holder = { $ref };
    expect(
      resolveRef({ type: 'object', $defs: { a: target }, not: holder }, holder),
    ).toBeUndefined();
  },
);

import { describe, expect, test } from 'vitest';
import { hasDryRun, withFreshKey } from '../../../src/core/calls/conventions.ts';
import { parameterOf, parametersOf } from '../../../src/core/tools/schema/parameters.ts';

const toolWith = (inputSchema) => ({ name: 'pay', description: '', inputSchema });
const takes = (names, required = []) => ({
  properties: Object.fromEntries(names.map((name) => [name, {}])),
  required,
});
const signatureOf = (schema) =>
  parametersOf(toolWith(schema))
    .map(({ name, required }) => (required ? name : `${name}?`))
    .join(' ');

describe("a tool's parameters", () => {
  test.each([
    ['no schema', undefined, ''],
    ['properties', takes(['a', 'b'], ['b']), 'a? b'],
    ['allOf', { ...takes(['a']), allOf: [takes(['b'], ['a'])] }, 'a b?'],
    ['$ref', { $ref: '#/$defs/A', $defs: { A: takes(['a'], ['a']), B: takes(['b']) } }, 'a'],
    ['a union', { oneOf: [takes(['a', 'b'], ['a', 'b']), takes(['a'], ['a'])] }, 'a b?'],
    ['a condition', { if: takes(['x']), else: takes(['a'], ['a']) }, 'a?'],
    ['a forbidden name', { properties: { a: false, b: true }, not: takes(['c']) }, 'b?'],
    ['a loop', { ...takes(['a'], ['a']), anyOf: [{ $ref: '#' }] }, 'a'],
    ['malformed keywords', { properties: 3, required: 'a', allOf: {}, $ref: '#/none' }, ''],
  ])('are read from %s', (_, schema, signature) => {
    expect(signatureOf(schema)).toBe(signature);
  });

  test('do not include what every object inherits', () => {
    expect(parameterOf(toolWith(takes(['a'])), 'constructor')).toBeUndefined();
  });

  test('are read from a very long chain of unions', () => {
    const link = (index) => ({ $ref: `#/$defs/${index}` });
    const unions = Array.from({ length: 5000 }, (_, n) => ({ anyOf: [link(n + 1), link(n + 1)] }));
    const $defs = Object.fromEntries([...unions, takes(['a'])].entries());
    expect(signatureOf({ ...link(0), $defs })).toBe('a?');
  });
});

describe('the conventions', () => {
  test('offer no preview where one branch would ignore dryRun', () => {
    expect(hasDryRun(toolWith({ allOf: [takes(['dryRun'])] }))).toBe(true);
    expect(hasDryRun(toolWith({ anyOf: [takes(['dryRun']), takes(['a'])] }))).toBe(false);
  });

  test('make a key of the length that a referenced schema asks for', () => {
    const tool = toolWith({
      allOf: [{ properties: { idempotencyKey: { $ref: '#/$defs/Key' } } }],
      $defs: { Key: { anyOf: [{ type: 'string', maxLength: 12 }, { type: 'null' }] } },
    });
    expect(withFreshKey(tool, {}).idempotencyKey).toHaveLength(12);
  });

  test('replace a key that only one branch takes, but never add it', () => {
    const tool = toolWith({ oneOf: [takes(['idempotencyKey']), takes(['a'])] });
    expect(withFreshKey(tool, { a: 1 })).toEqual({ a: 1 });
    expect(withFreshKey(tool, { idempotencyKey: 'x' }).idempotencyKey).toHaveLength(36);
  });
});

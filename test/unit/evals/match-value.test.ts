import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explain, matches } from '../../../src/core/runs/evals/judge/match-value.ts';
import { sampleArguments } from '../../../src/core/runs/evals/run/sample-arguments.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';

test.each([
  [2, [2], ['2', 3, null]],
  ['a', ['a'], ['A']],
  [{}, [{}, { a: 1 }], [[], null, 'a']],
  [{ a: null }, [{ a: null }], [{}]],
  [{ a: { b: 1 } }, [{ a: { b: 1, c: 2 }, d: 3 }], [{ a: {} }]],
  [[1, {}], [[1, { a: 1 }]], [[1], [{}, 1], [1, {}, 2], { 0: 1, 1: {} }]],
  [{ $pattern: 'b+' }, ['abbc'], ['B', ['b']]],
  [{ $pattern: '(?gi)^b' }, ['B', 'B'], ['aB']],
  [{ $contains: 'b' }, ['abc'], ['B', ['b']]],
  [{ $gt: 1, $lte: 3 }, [1.5, 3], [1, 4, '2']],
  [{ $gte: 1, $lt: 3 }, [1], [3, 0]],
  [{ $type: 'object' }, [{}], [[], null]],
  [{ $type: 'integer' }, [2, 2n ** 70n], [2.5, '2']],
  [{ $type: 'null' }, [null], [0]],
  [{ a: { $any: false } }, [{ a: null }], [{}]],
  [{ $eq: { $gt: [1] } }, [{ $gt: [1] }], [2, { $gt: [1], b: 1 }, { $gt: { 0: 1 } }]],
  [{ $gt: 1, b: 2 }, [{ $gt: 1, b: 2 }], [2]],
  [{ constructor: { $any: true } }, [{ constructor: 1 }], [{}]],
  [9007199254740993n, [9007199254740993n], [9007199254740992]],
])('%o', (expected, matching, others) => {
  for (const actual of matching) expect(matches(expected, actual)).toBe(true);
  for (const actual of others) expect(matches(expected, actual)).toBe(false);
});

test('each difference is explained at its field', () => {
  const expected = { size: 'Small', n: { $gt: 2 }, tags: ['a'], who: { name: 'Ada' } };
  expect(explain(expected, { size: 'small', n: '3', tags: [], who: {} }, 'arguments')).toEqual([
    'arguments.size: expected "Small", got "small"',
    'arguments.n: expected a number above 2, got "3"',
    'arguments.tags: expected 1 item, got 0',
    'arguments.who.name: expected "Ada", but it is missing',
  ]);
});

const sampleFor = (constraint, schema = {}) =>
  sampleArguments({ a: constraint }, { type: 'object', properties: { a: schema } }).a;

test.each([
  [{ $gt: 1 }, { type: 'integer', multipleOf: 5 }],
  [{ $gt: 0.1, $lt: 0.2 }, {}],
  [{ $lt: 0 }, { type: 'integer' }],
  [{ $pattern: '[Jj]acket' }, { type: 'string' }],
  [{ $pattern: '^(0-49\\.99|50-99\\.99)$' }, { enum: ['all', '50-99.99'] }],
  [{ $pattern: '(?i)^hat' }, { enum: ['Cap', 'Hat'] }],
  [{ $pattern: '^\\d{3}-', $contains: 'x.y' }, {}],
  [{ $contains: 'ball' }, { type: 'string', minLength: 10, default: 'cricket bat' }],
  [{ $contains: 'ball' }, { enum: ['Tennis', 'Football'] }],
  [{ $type: 'string' }, { type: 'string', format: 'date' }],
  [{ $type: 'null' }, {}],
  [{ $type: 'array' }, { type: 'array', minItems: 2, items: { type: 'integer' } }],
  [{ $any: true }, { type: 'integer', minimum: 7 }],
  [{ $eq: { $ref: 1 } }, {}],
  [[{ $gt: 4 }, 'b'], { type: 'array', items: { type: ['integer', 'string'] } }],
])('the sample for %j satisfies it, and the schema %j', (constraint, schema) => {
  const sample = sampleFor(constraint, schema);
  expect(matches(constraint, sample)).toBe(true);
  expect(validate(schema, sample)).toEqual([]);
});

test('a sample reads well where it can', () => {
  expect(sampleFor({ $pattern: 'Bob.*Smith' })).toBe('Bob Smith');
});

test('what the schema requires and the case leaves open is filled in, and nothing else', () => {
  const schema = {
    type: 'object',
    properties: { id: { $ref: '#/$defs/id' }, n: { type: 'integer' }, note: { type: 'string' } },
    required: ['id', 'n'],
    $defs: { id: { enum: ['p1'] } },
  };
  expect(sampleArguments({ n: 3 }, schema)).toEqual({ n: 3, id: 'p1' });
  expect(sampleArguments({ n: 'three' }, schema)).toEqual({ n: 'three', id: 'p1' });
});

test('a constraint that nothing satisfies is named', () => {
  expect(() => sampleFor({ $gt: 2, $lt: 1 })).toThrow('No sample satisfies arguments.a');
});

test('the sample for any satisfiable expectation matches it', () => {
  const number = fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 8);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 0, '', { $any: true }, { $type: 'object' }, { $type: 'integer' }),
      fc.record({ $contains: fc.string() }),
      fc.record({ $pattern: fc.constantFrom('^a|b$', '\\d{2,}x?', '(?i)[^a-z]\\.', '^$') }),
      fc
        .tuple(number, fc.integer({ min: 1, max: 99 }))
        .map(([n, gap]) => ({ $gt: n, $lt: n + gap / 8 })),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', '__proto__'), tie('value')),
    ),
  }));
  fc.assert(
    fc.property(value, (expected) => matches(expected, sampleFor(expected))),
    { seed: 6, numRuns: 500 },
  );
});

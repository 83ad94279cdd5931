import { expect, test } from 'vitest';
import { INPUT_JOBS } from '../../../src/core/runs/check/inputs/jobs.ts';
import { KnownValues, valueInResult } from '../../../src/core/calls/known-values.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { STRUCTURES } from '../../../src/playground/hard-schemas/structures.ts';
import { VALUES } from '../../../src/playground/hard-schemas/values.ts';
import { takes } from './support.ts';

const { likelyInputs, validInputs, invalidInputs, smallerInputs } = INPUT_JOBS;
const known = new Map();

test.each(Object.entries({ ...VALUES, ...STRUCTURES }))(
  'the inputs for %s are valid, or break it in one place',
  (_, fields) => {
    const schema = { type: 'object', ...fields };
    const [base] = likelyInputs(schema, known);
    const valid = validInputs(schema, base, { known, seed: 1, count: 30 });
    const invalid = invalidInputs(schema, base, 20);
    expect(valid.length).toBeGreaterThan(3);
    expect(invalid.length).toBeGreaterThan(0);
    for (const args of [...valid, ...smallerInputs(schema, valid.at(-1))]) {
      expect(validate(schema, args)).toEqual([]);
    }
    for (const { args, problem } of invalid) expect(validate(schema, args)).toEqual([problem]);
  },
);

test('each bound is met, and each keyword is broken', () => {
  const schema = {
    ...takes({
      size: { type: 'integer', minimum: 2, maximum: 9 },
      code: { type: 'string', pattern: '^[A-Z]+$', minLength: 2, maxLength: 4 },
      tags: { type: 'array', items: { enum: ['a', 'b'] }, minItems: 1, uniqueItems: true },
    }),
    additionalProperties: false,
  };
  const [base] = likelyInputs(schema, known);
  const valid = validInputs(schema, base, { known, seed: 1, count: 30 });
  expect(valid.map(({ size }) => size)).toEqual(expect.arrayContaining([2, 9]));
  expect(valid.map(({ code }) => code.length)).toEqual(expect.arrayContaining([2, 4]));
  const broken = new Set(invalidInputs(schema, base, 50).map(({ keyword }) => keyword));
  expect([...broken].sort().join(' ')).toBe(
    'enum maxLength maximum minItems minLength minimum pattern required type uniqueItems',
  );
});

test("the schema's own examples come first, and a known id fits the parameter's type", () => {
  const schema = { ...takes({ orderId: { type: 'string' } }), examples: [{ orderId: 'first' }] };
  expect(likelyInputs(schema, new Map([['orderId', [7]]])).slice(0, 2)).toEqual([
    { orderId: 'first' },
    { orderId: '7' },
  ]);
});

test('a known value goes to the parameter that it suits, and says where it came from', () => {
  const text = JSON.stringify({ orders: [{ id: 'o1', status: 'paid' }], users: [{ id: 'u1' }] });
  const result = JSON.stringify({ content: [{ type: 'text', text }] });
  const values = new KnownValues();
  values.learn('list', result);
  const best = (tool, parameter) => values.find(tool, parameter)[0];
  expect(best('any', 'user_id').value).toBe('u1');
  expect(best('getUser', 'id').value).toBe('u1');
  expect(best('any', 'orderIds').value).toBe('o1');
  expect(best('any', 'order').value).toBe('o1');
  expect(best('any', 'status').value).toBe('paid');
  expect(best('any', 'colour')).toBeUndefined();
  expect(valueInResult(result, best('any', 'userId').pointer)).toBe('u1');
});

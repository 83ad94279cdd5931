import { describe, expect, test } from 'vitest';
import { sampleOf } from '../../../src/core/tools/schema/sample.ts';
import { stringMatching } from '../../../src/core/tools/schema/sampling/pattern.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { argumentsSchema } from '../../../src/core/tools/tool.ts';
import { DRAFTS, readShared, suiteGroups } from '../../support/schema-suite.ts';
import { skipWithoutSharedData } from '../../support/shared-data.ts';

const object = (properties, rest = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  ...rest,
});

describe('a sample is valid', () => {
  test.for([
    { type: 'string', pattern: '^[A-Z0-9-]{4,20}$' },
    { type: 'string', pattern: '^[a-z]+$', minLength: 40, maxLength: 42 },
    { type: 'string', pattern: '^(?=.*[A-Z])(?=.*\\d).{8,}$' },
    { type: 'string', pattern: '^\\p{Lu}[\\p{L} ]+$' },
    { type: 'string', pattern: '^[а-я]{3}$' },
    { type: 'string', pattern: '^(a+)+$' },
    { type: 'string', minLength: 16 },
    { type: 'string', maxLength: 2 },
    { type: 'integer', exclusiveMinimum: 10, multipleOf: 7 },
    { type: 'integer', maximum: -4 },
    { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 0.001 },
    { type: 'number', minimum: 0.25, maximum: 0.35, multipleOf: 0.1 },
    { type: 'integer', default: 'not an integer' },
    { allOf: [{ multipleOf: 4 }, { multipleOf: 6 }, { minimum: 50 }] },
    { type: 'array', minItems: 3, uniqueItems: true, items: { type: 'string', format: 'email' } },
    { type: 'array', minItems: 3, uniqueItems: true, items: { type: 'string', format: 'date' } },
    { type: 'array', minItems: 3, uniqueItems: true, items: object({ id: { type: 'integer' } }) },
    { type: 'array', prefixItems: [{ type: 'boolean' }, { const: 4 }], items: false },
    { type: 'array', items: { type: 'integer' }, contains: { minimum: 9 }, minContains: 2 },
    { type: 'object', minProperties: 2, patternProperties: { '^x-': { type: 'integer' } } },
    { type: 'object', minProperties: 1, propertyNames: { enum: ['en'] } },
    { properties: { a: true, b: true }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    { required: ['a'], dependentRequired: { a: ['b'], b: ['c'] } },
    object(
      { country: { enum: ['US', 'CA'] }, zip: { type: 'string' } },
      {
        if: { properties: { country: { const: 'US' } } },
        // oxlint-disable-next-line unicorn/no-thenable
        then: { properties: { zip: { pattern: '^\\d{5}$' } } },
      },
    ),
    object({ name: { type: 'string' }, children: { type: 'array', items: { $ref: '#' } } }),
    object({ next: { anyOf: [{ $ref: '#' }, { type: 'null' }] } }),
    JSON.parse('{"properties":{"__proto__":{"type":"integer"}},"required":["__proto__"]}'),
  ])('for %j', (schema) => {
    expect(validate(schema, sampleOf(schema))).toEqual([]);
  });

  test('for every demo tool, and for a form that Chromium described', (context) => {
    skipWithoutSharedData(context);
    const schemas = readShared('demo-tools.json').map(argumentsSchema);
    expect(schemas).toHaveLength(58);
    for (const schema of [...schemas, readShared('declarative-form.schema.json')]) {
      expect(validate(schema, sampleOf(schema))).toEqual([]);
    }
  });

  test.for(DRAFTS)('for 98 in 100 satisfiable schemas of the %s suite', (draft, context) => {
    skipWithoutSharedData(context);
    const satisfiable = suiteGroups(draft).filter(({ schema, tests }) =>
      tests.some(({ data }) => !validate(schema, data).length),
    );
    const found = satisfiable.filter(({ schema }) => !validate(schema, sampleOf(schema)).length);
    expect(found.length / satisfiable.length).toBeGreaterThan(0.98);
  });
});

test("prefers the author's examples and defaults, and a value to null", () => {
  const schema = object({
    city: { type: 'string', examples: ['Lyon'] },
    seats: { type: 'integer', default: 4 },
    note: { type: ['null', 'string'], default: null },
    lunch: { enum: ['', 'soup'] },
  });
  expect(sampleOf(schema)).toEqual({ city: 'Lyon', seats: 4, note: 'sample', lunch: 'soup' });
});

test('fills optional properties, unless asked not to', () => {
  const schema = { properties: { a: { const: 1 }, b: { const: 2 } }, required: ['a'] };
  expect(sampleOf(schema)).toEqual({ a: 1, b: 2 });
  expect(sampleOf(schema, { requiredOnly: true })).toEqual({ a: 1 });
});

test('is the same every time', () => {
  const schema = { type: 'string', pattern: '^\\w{12}$' };
  expect(sampleOf(schema)).toBe(sampleOf(schema));
});

test.for([
  { $ref: '#' },
  object({ a: { $ref: '#' }, b: { $ref: '#' }, c: { $ref: '#' } }),
  { type: 'array', minItems: 1e9, items: { $ref: '#' } },
  { type: 'string', minLength: 1e12 },
  { type: 'string', pattern: '^((a{9999}){9999}){9999}$' },
  { type: 'string', pattern: '(' },
])('stays small for %j', (schema) => {
  expect(JSON.stringify(sampleOf(schema)).length).toBeLessThan(1_000_000);
});

test('finds a string for a pattern, or says that it cannot', () => {
  expect(stringMatching('^ord-\\d{4}$')).toMatch(/^ord-\d{4}$/);
  expect(stringMatching('^a(?!b)b$')).toBeUndefined();
  expect(stringMatching('(')).toBeUndefined();
});

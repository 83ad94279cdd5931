import Ajv2020 from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaChanges } from '../../../src/core/runs/lint/drift/schema-changes.ts';
import { lintTool } from '../../../src/core/runs/lint/lint-tool.ts';
import { KEYWORDS } from '../../../src/core/tools/schema/keywords.ts';
import { plainlyAccepts } from '../../../src/core/runs/lint/schema/plainly-accepts.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { findingsOf, parameter } from './rule-tester.ts';

const SEEDED = { seed: 5, numRuns: 2000 };
const SCALARS = [null, true, false, 0, 1, 2, -1, 1.5, '', 'a', 'abc', '😀'];
const scalar = fc.constantFrom(...SCALARS);
const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'null');
const small = fc.nat(3);

const { schema: scalarSchema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 2 },
    fc
      .array(
        fc.oneof(
          fc.tuple(fc.constant('type'), fc.oneof(type, fc.uniqueArray(type, { minLength: 1 }))),
          fc.tuple(fc.constant('enum'), fc.uniqueArray(scalar, { minLength: 1 })),
          fc.tuple(fc.constant('const'), scalar),
          fc.tuple(fc.constant('pattern'), fc.constantFrom('^a', 'c$')),
          fc.tuple(fc.constant('multipleOf'), fc.constantFrom(0.5, 1, 2)),
          fc.tuple(
            fc.constantFrom('minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'maxLength'),
            small,
          ),
        ),
        { maxLength: 3 },
      )
      .map(Object.fromEntries),
    fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
    fc.record({ allOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
  ),
}));

test('schema-invalid agrees with the metaschema on every keyword', () => {
  const ajv = new Ajv2020();
  const $schema = 'https://json-schema.org/draft/2020-12/schema';
  const values = [...SCALARS, 'string', [], ['a'], ['a', 'a'], ['null', 'string'], [{}], [1], {}];
  values.push({ a: 1 }, { a: {} }, { a: ['b'] }, { a: true });
  // These two mean nothing in a tool's schema.
  const keywords = [...KEYWORDS.keys()].filter(
    (word) => !/^\$(vocabulary|recursiveAnchor)$/.test(word),
  );
  for (const keyword of keywords) {
    // Draft 2020-12 no longer knows it, and we hold it to draft 7.
    const asKnown = keyword === 'additionalItems' ? 'items' : keyword;
    for (const value of values) {
      const passes =
        findingsOf('schema-invalid', parameter({ [keyword]: value }, { $schema })).length === 0;
      expect(passes, `${keyword}: ${JSON.stringify(value)}`).toBe(
        ajv.validate($schema, { [asKnown]: value }),
      );
    }
  }
});

test('the quick check vouches for most valid values, and for no other', () => {
  const cases = fc.sample(scalarSchema, SEEDED).flatMap((schema) =>
    SCALARS.map((value) => ({
      schema,
      value,
      isValid: validate(schema, value).length === 0,
      isVouchedFor: plainlyAccepts(schema, schema, value),
    })),
  );
  const vouchedFor = cases.filter(({ isVouchedFor }) => isVouchedFor);
  expect(vouchedFor.find(({ isValid }) => !isValid)).toBeUndefined();
  expect(vouchedFor.length).toBeGreaterThan(cases.filter(({ isValid }) => isValid).length / 2);
});

test('drift calls a change harmless only if every old value still passes', () => {
  let harmlessChanges = 0;
  fc.assert(
    fc.property(scalarSchema, scalarSchema, (before, after) => {
      const changes = schemaChanges(before, after);
      if (changes.some(({ harmless }) => !harmless)) return;
      harmlessChanges += changes.length;
      const passing = SCALARS.filter((value) => validate(before, value).length === 0);
      expect(passing.flatMap((value) => validate(after, value))).toEqual([]);
    }),
    SEEDED,
  );
  expect(harmlessChanges).toBeGreaterThan(100);
});

test('a schema has not drifted from a copy of itself', () => {
  fc.assert(
    fc.property(scalarSchema, (schema) => {
      expect(schemaChanges(schema, structuredClone(schema))).toEqual([]);
    }),
    SEEDED,
  );
});

test('no schema, however malformed, stops a rule or the comparison', () => {
  const key = fc.constantFrom(...KEYWORDS.keys(), '__proto__', 'constructor', 'a');
  const leaf = fc.constantFrom(...SCALARS, '#', '#/properties', 'object', 'constructor', '(');
  const { object } = fc.letrec((tie) => ({
    object: fc.array(fc.tuple(key, tie('value')), { maxLength: 5 }).map(Object.fromEntries),
    value: fc.oneof({ maxDepth: 3 }, leaf, tie('object'), fc.array(tie('value'), { maxLength: 2 })),
  }));
  fc.assert(
    fc.property(object, object, (inputSchema, other) => {
      const findings = lintTool({ name: 'a', description: '', inputSchema }, { preset: 'strict' });
      expect(findings.filter(({ path }) => path === undefined)).toEqual([]);
      expect(schemaChanges(inputSchema, other)).toBeInstanceOf(Array);
    }),
    SEEDED,
  );
});

import fc from 'fast-check';
import { JSON_TYPES } from '../../src/core/tools/schema/merged.ts';

export const check = (numRuns, ...property) =>
  fc.assert(fc.property(...property), { seed: 20_301, numRuns });
export const asParsed = (value) => JSON.parse(JSON.stringify(value));

const name = fc.constantFrom('a', 'b', 'c', '', '0', 'a/b', '__proto__', 'constructor', 'toString');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false, '', 'a', 0, 1),
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(name, tie('value'), { maxKeys: 3 }),
  ),
}));
export const json = value.map(asParsed);
export const args = fc.dictionary(name, value, { maxKeys: 4 }).map(asParsed);

/** Any mix of keywords, sensible or not. With `junk`, a keyword may hold any JSON at all. */
export function schemas({ junk }) {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof(
      { maxDepth: 4, depthIdentifier: 'schema' },
      fc.constantFrom(true, false, {}, { type: 'string' }),
      tie('schema'),
      tie('schema'),
    );
    const list = fc.array(inner, { minLength: 1, maxLength: 3 });
    const named = fc.dictionary(name, inner, { maxKeys: 3 });
    const type = fc.constantFrom(...JSON_TYPES);
    const keywords = [
      [['type'], fc.oneof(type, fc.uniqueArray(type, { minLength: 1 }))],
      [['properties', 'properties', '$defs', 'dependentSchemas'], named],
      [['patternProperties'], fc.dictionary(fc.constantFrom('^a', '.'), inner)],
      [
        ['items', 'additionalProperties', 'not', 'if', 'then', 'else', 'contains', 'propertyNames'],
        inner,
      ],
      [['anyOf', 'oneOf', 'allOf', 'prefixItems'], list],
      [['required'], fc.uniqueArray(name, { maxLength: 2 })],
      [['enum', 'examples'], fc.array(value, { minLength: 1, maxLength: 3 })],
      [['const', 'default'], value],
      [
        [
          'minimum',
          'maximum',
          'exclusiveMinimum',
          'exclusiveMaximum',
          'maxLength',
          'maxProperties',
          'minContains',
          'maxContains',
          'minLength',
          'minItems',
          'maxItems',
          'minProperties',
        ],
        fc.nat(3),
      ],
      [['uniqueItems'], fc.boolean()],
      [['pattern', 'format', 'title'], fc.constantFrom('^a+$', '(', 'date', '__proto__')],
      [['$ref'], fc.constantFrom('#', '#/$defs/a', '#/properties/a', 'elsewhere.json')],
    ].map(([names, held]) =>
      fc.tuple(fc.constantFrom(...names), junk ? fc.oneof(held, held, value) : held),
    );
    return { schema: fc.array(fc.oneof(...keywords), { maxLength: 4 }).map(Object.fromEntries) };
  });
  return schema.map(asParsed);
}

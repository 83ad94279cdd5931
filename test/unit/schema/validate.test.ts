import { describe, expect, test } from 'vitest';
import { describeProblem } from '../../../src/core/base/json/value.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';

const said = (schema, value) => validate(schema, value).map(describeProblem);
const tagged = (kind, properties) => ({
  properties: { kind: { const: kind }, ...properties },
  required: ['kind', ...Object.keys(properties)],
});

describe('says in plain words, at the field', () => {
  test.for([
    [{ type: 'integer' }, 2.5, 'Must be a whole number'],
    [{ type: ['string', 'null'] }, 1, 'Must be a string or null'],
    [{ enum: [1, '1', null] }, 2, 'Must be 1, "1" or null'],
    [{ enum: [...Array(50).keys()] }, -1, 'Must be 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 or 40 more'],
    [{ const: 'a' }, 'b', 'Must be "a"'],
    [{ minimum: 1 }, 0, 'Must be at least 1'],
    [{ maximum: 0 }, 1, 'Must be at most 0'],
    [{ minimum: 0, exclusiveMinimum: true }, 0, 'Must be more than 0'],
    [{ exclusiveMaximum: 1 }, 1, 'Must be less than 1'],
    [{ multipleOf: 1 }, 1.5, 'Must be a whole number'],
    [{ multipleOf: 0.01 }, 0.075, 'Must be a multiple of 0.01'],
    [{ minLength: 1 }, '', 'Must not be empty'],
    [{ maxLength: 2 }, 'abc', 'Must have at most 2 characters'],
    [{ pattern: '^a' }, 'b', 'Must match the pattern ^a'],
    [{ format: 'date' }, '2030-02-30', 'Must be a date, such as 2030-01-31'],
    [{ format: 'email' }, '', 'Must be an email address'],
    [{ format: 'uri' }, 'example.com', 'Must be a full URI, such as https://example.com/'],
    [{ format: '^#[0-9a-zA-Z]{6}$' }, 'red', 'Must match the pattern ^#[0-9a-zA-Z]{6}$'],
    [{ minItems: 2 }, [1], 'Must have at least 2 items'],
    [
      { uniqueItems: true },
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      '/1: Repeats an earlier item',
    ],
    [{ prefixItems: [true], items: false }, [1, 2], 'Has more items than the schema allows'],
    [{ properties: { a: { required: ['b'] } } }, { a: {} }, '/a/b: Is required'],
    [{ dependentRequired: { a: ['b'] } }, { a: 1 }, '/b: Is required when "a" is given'],
    [
      { properties: { text: true }, additionalProperties: false },
      { txet: 1 },
      '/txet: Is not in the schema. Did you mean "text"?',
    ],
    [
      { propertyNames: { maxLength: 1 } },
      { ab: 1 },
      '/ab: Has a name that is not allowed. Must have at most 1 character',
    ],
  ])('%j about %j', ([schema, value, message]) => {
    expect(said(schema, value)).toEqual([message]);
  });
});

describe('a failed union is explained', () => {
  const shapes = {
    oneOf: [tagged('circle', { r: { type: 'number' } }), tagged('box', { w: true, h: true })],
  };

  test('by the option of the same type', () => {
    expect(said({ anyOf: [{ type: 'null' }, { type: 'string', minLength: 3 }] }, 'a')).toEqual([
      'Must have at least 3 characters',
    ]);
  });
  test('by the option with the same tag', () => {
    expect(said(shapes, { kind: 'box' })).toEqual(['/w: Is required', '/h: Is required']);
  });
  test('by its tags, when none is given rightly', () => {
    expect(said(shapes, { kind: 'star' })).toEqual(['/kind: Must be "circle" or "box"']);
    expect(said(shapes, {})).toEqual(['/kind: Is required']);
  });
  test('once, where Chromium lists the choices twice', () => {
    const schema = { type: 'string', anyOf: [{ const: 'a' }, { const: 'b' }], enum: ['a', 'b'] };
    expect(said(schema, 'c')).toEqual(['Must be "a" or "b"']);
  });
});

describe('accepts', () => {
  test.for([
    [{ multipleOf: 0.01 }, 19.99],
    [{ pattern: '^[a-z\\_\\-]+\\@$' }, 'a_b@'],
    [{ enum: [{ a: 1, b: 2 }] }, { b: 2, a: 1 }],
    [{ anyOf: [{ type: 'string', deprecated: true }] }, 'old'],
    [{ maximum: 5, exclusiveMaximum: true }, 4],
    [{ format: 'url' }, 5],
    [{ format: 'made-up' }, 'x'],
    [{ $schema: 'https://json-schema.org/draft/2020-12/schema', format: 'email' }, 'x'],
    [{ properties: { a: { $ref: '#/nowhere' } } }, {}],
  ])('%j given %j', ([schema, value]) => {
    expect(said(schema, value)).toEqual([]);
  });
});

test('reads a tuple of draft 7 in a schema that names no draft', () => {
  expect(said({ items: [{ type: 'string' }] }, [1])).toEqual(['/0: Must be a string']);
});

describe('a name is only a name', () => {
  const names = [
    '__proto__',
    'constructor',
    'toString',
    'valueOf',
    '_id',
    'schema',
    'a/b',
    '~',
    '',
  ];

  test.for(names)('%j', (name) => {
    const pointer = `/${name.replace('~', '~0').replace('/', '~1')}`;
    const closed = { properties: { other: true }, additionalProperties: false };
    expect(said({ properties: { [name]: { type: 'string' } } }, { [name]: 1 })).toEqual([
      `${pointer}: Must be a string`,
    ]);
    expect(said({ required: [name] }, {})).toEqual([`${pointer}: Is required`]);
    expect(validate({ dependentRequired: { x: [name] } }, { x: 1 })).toMatchObject([{ pointer }]);
    expect(validate(closed, { [name]: 1 })).toMatchObject([{ pointer }]);
    expect(validate({ ...closed, patternProperties: { '^x': true } }, { [name]: 1 })).toMatchObject(
      [{ pointer }],
    );
    expect(
      said({ dependentSchemas: { x: false }, dependencies: { x: false } }, { [name]: 1 }),
    ).toEqual([]);
    expect(
      validate({ dependentSchemas: { [name]: { required: ['x'] } } }, { [name]: 1 }),
    ).toMatchObject([{ pointer: '/x' }]);
    expect(said({ const: { [name]: 1 } }, { [name]: 1 })).toEqual([]);
  });
});

describe('a flaw of the schema is named at the field that needs it', () => {
  test.for([
    [{ $ref: '#/$defs/Missing' }, '$ref "#/$defs/Missing" does not resolve within the schema'],
    [
      { not: { $ref: '#/$defs/Missing' } },
      '$ref "#/$defs/Missing" does not resolve within the schema',
    ],
    [
      { $ref: 'https://a.example/s.json' },
      '$ref "https://a.example/s.json" refers to another document, which is never fetched',
    ],
    [{ $ref: '#/properties/a' }, '$ref "#/properties/a" refers to itself in an endless loop'],
    [
      { anyOf: [{ $ref: '#/properties/a' }] },
      '$ref "#/properties/a" refers to itself in an endless loop',
    ],
    [{ pattern: '(' }, 'the pattern ( is not a valid regular expression'],
  ])('%j', ([a, cause]) => {
    expect(said({ properties: { a } }, { a: 'x' })).toEqual([
      `/a: Cannot be checked: ${cause as string}`,
    ]);
  });
});

test('checks a long list for repeats in one pass', () => {
  const items = Array.from({ length: 100_000 }, (_, id) => ({ id }));
  expect(said({ uniqueItems: true }, [...items, { id: 7 }])).toEqual([
    '/100000: Repeats an earlier item',
  ]);
});

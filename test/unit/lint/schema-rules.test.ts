import { input, parameter, testRule } from './rule-tester.ts';

const A = '/inputSchema/properties/a';
const DRAFT_4 = { $schema: 'http://json-schema.org/draft-04/schema#' };
const DRAFT_2020 = { $schema: 'https://json-schema.org/draft/2020-12/schema' };

testRule('schema-invalid', {
  passes: {
    'no schema': {},
    'an empty schema': { inputSchema: {} },
    'a null schema': { inputSchema: null },
    'a root that refers to an object': {
      inputSchema: { $ref: '#/$defs/A', $defs: { A: { type: 'object' } } },
    },
    'a root whose branches are all objects': {
      inputSchema: { oneOf: [{ type: 'object' }, { type: 'object' }] },
    },
    'a boolean subschema': parameter(true),
    'a draft 7 tuple': parameter({ type: 'array', items: [{ type: 'string' }] }),
    'a draft 4 exclusive bound': parameter({ minimum: 0, exclusiveMinimum: true }, DRAFT_4),
    'a parameter named type': input({ properties: { type: { type: 'string' } } }),
    'a parameter named pattern': input({ properties: { pattern: { default: '(' } } }),
    "a form's pattern, which needs the v flag": parameter({ pattern: '[\\p{L}--[a-z]]' }),
    "Chromium's regular expression in format": parameter({ format: '^#[0-9a-z]{6}$' }),
    'an output of another type': { outputSchema: { type: 'string' } },
  },
  flags: {
    'a misspelt type': [parameter({ type: 'strng' }), 'Did you mean "string"?', `${A}/type`],
    'a root of another type': [{ inputSchema: { type: 'string' } }, 'of type "object"'],
    'a root without a type': [{ inputSchema: { properties: {} } }, '"type": "object"'],
    'a root that refers only to itself': [{ inputSchema: { $ref: '#' } }, '"type": "object"'],
    'a schema that is a list': [{ inputSchema: [] }, 'must be an object', '/inputSchema'],
    'required: true': [parameter({ required: true }), 'the object around it', `${A}/required`],
    'a type in place of a schema': [parameter('string'), 'must be a schema', A],
    'a bound in quotes': [parameter({ minimum: '1' }), 'must be a number', `${A}/minimum`],
    'a pattern that does not compile': [parameter({ pattern: '(a' }), 'unterminated group'],
    'such a pattern as a key': [input({ patternProperties: { '[': {} } }), 'does not compile'],
    'a draft 7 tuple in 2020-12': [parameter({ items: [{}] }, DRAFT_2020), 'prefixItems'],
    'a bad output schema': [{ outputSchema: { enum: 3 } }, 'a list', '/outputSchema/enum'],
    'a schema that could not be read': [{ problem: 'Its schema is not JSON.' }, 'not JSON'],
  },
});

testRule('schema-unknown-keyword', {
  passes: {
    'property names': input({ properties: { requred: {}, constructor: {} } }),
    'definition names': input({ $defs: { requred: {} }, definitions: { colour: {} } }),
    values: parameter({
      default: { b: 1 },
      const: { b: 1 },
      enum: [{ b: 1 }],
      examples: [{ b: 1 }],
    }),
    'an x- keyword and what it holds': parameter({ 'x-ui': { widget: 'slider' } }),
    'dependencies by name': input({ dependencies: { a: ['b'] }, dependentRequired: { a: ['b'] } }),
    'id in draft 4': input({ ...DRAFT_4, id: 'a' }),
  },
  flags: {
    'a slip': [input({ requred: [] }), 'Did you mean "required"?', '/inputSchema/requred'],
    'the wrong case': [parameter({ maxlength: 3 }), '"maxLength"', `${A}/maxlength`],
    'one deep in a branch': [parameter({ anyOf: [{ items: { tpye: 'a' } }] }), '"type"'],
    "OpenAPI's nullable": [parameter({ nullable: true }), 'Add "null"'],
    'a parameter beside properties': [input({ city: { type: 'string' } }), 'into "properties"'],
    'a name that every object has': [parameter({ constructor: 1 }), '"constructor" is not'],
  },
});

testRule('schema-required-undefined', {
  passes: {
    'a defined name': parameter({}, { required: ['a'] }),
    'a name from allOf': input({ allOf: [{ properties: { a: {} } }], required: ['a'] }),
    'a branch that requires what the root defines': parameter({}, { oneOf: [{ required: ['a'] }] }),
    'a name from a reference': input({
      $ref: '#/$defs/A',
      $defs: { A: { properties: { a: {} } } },
      required: ['a'],
    }),
    'a definition that requires what its user defines': parameter(
      {},
      { allOf: [{ $ref: '#/$defs/NeedsA' }], $defs: { NeedsA: { required: ['a'] } } },
    ),
    'a condition on a nested object': parameter(
      { properties: { zip: {} } },
      JSON.parse('{"if": {}, "then": {"properties": {"a": {"required": ["zip"]}}}}'),
    ),
    'a name that a pattern defines': input({ patternProperties: { '^x': {} }, required: ['x1'] }),
    'a forbidden name': input({ not: { required: ['legacy'] } }),
  },
  flags: {
    'a slip': [
      input({ properties: { email: {} }, required: ['emial'] }),
      'Did you mean "email"?',
      '/inputSchema/required/0',
    ],
    'a name from another level': [parameter({ required: ['a'] }), '"a" is', `${A}/required/0`],
    'a name that every object has': [parameter({}, { required: ['toString'] }), 'toString'],
    'one in a cycle': [input({ allOf: [{ $ref: '#' }], required: ['b'] }), '"b" is required'],
  },
});

testRule('schema-ref-unresolved', {
  passes: {
    $defs: parameter({ $ref: '#/$defs/A' }, { $defs: { A: {} } }),
    'a boolean definition': parameter({ $ref: '#/definitions/A' }, { definitions: { A: true } }),
    recursion: parameter({ $ref: '#' }),
    'an escaped name': parameter({ $ref: '#/$defs/a~1b%20c' }, { $defs: { 'a/b c': {} } }),
    'an anchor': parameter({ $ref: '#size' }, { $defs: { A: { $anchor: 'size' } } }),
    'an embedded $id': parameter({ $ref: 'urn:a:b' }, { $defs: { A: { $id: 'urn:a:b' } } }),
    'a parameter named $ref': input({ properties: { $ref: { default: { $ref: '#/no' } } } }),
  },
  flags: {
    'a missing definition': [parameter({ $ref: '#/$defs/A' }), 'does not resolve', `${A}/$ref`],
    'a remote document': [parameter({ $ref: 'https://a.example/s.json' }), 'outside the schema'],
    'an inherited name': [parameter({ $ref: '#/constructor' }), 'does not resolve'],
    'a malformed escape': [parameter({ $ref: '#/%' }), 'does not resolve'],
  },
});

testRule('schema-value-invalid', {
  passes: {
    'values that fit': parameter({ type: 'integer', enum: [1, 2], default: 1, examples: [2] }),
    'a null default that is allowed': parameter({
      anyOf: [{ type: 'string' }, { type: 'null' }],
      default: null,
    }),
    'a default that fits through a reference': parameter(
      { $ref: '#/$defs/A', default: 'ab' },
      { $defs: { A: { pattern: '^a' } } },
    ),
    'a parameter named default': input({ properties: { default: { type: 'string' } } }),
    'a default of a schema that is itself broken': parameter({ type: 'strng', default: 'a' }),
    'a default beside a broken reference': parameter({ $ref: '#/no', default: 'a' }),
  },
  flags: {
    'a default of another type': [
      parameter({ type: 'number', default: '1' }),
      '"1"',
      `${A}/default`,
    ],
    'a default outside the enum': [parameter({ enum: ['a'], default: 'b' }), 'default "b"'],
    'an enum member': [parameter({ type: 'string', enum: ['a', 2] }), 'member 2', `${A}/enum/1`],
    'an example': [parameter({ pattern: '^a', examples: ['a', 'b'] }), '"b"', `${A}/examples/1`],
    'an object': [parameter({ required: ['b'], default: {} }), 'default {}'],
    'a default against a reference': [
      parameter({ $ref: '#/$defs/A', default: 9 }, { $defs: { A: { maximum: 3 } } }),
      'default 9',
    ],
  },
});

testRule('schema-closed', {
  passes: {
    'a closed schema': input({ additionalProperties: false }),
    unevaluatedProperties: input({ allOf: [{}], unevaluatedProperties: false }),
    'a closed definition': input({
      $ref: '#/$defs/A',
      $defs: { A: { additionalProperties: false } },
    }),
    'a declarative form': { ...input({}), source: 'declarative' },
  },
  flags: {
    'an open schema': [input({}), 'additionalProperties', '/inputSchema'],
    'no schema': [{}, 'additionalProperties'],
    'a free-key map': [input({ additionalProperties: { type: 'string' } }), 'false'],
    'one open branch': [input({ anyOf: [{ additionalProperties: false }, {}] }), 'false'],
  },
});

testRule('parameter-undescribed', {
  passes: {
    'a description': parameter({ description: 'The city' }),
    'one behind a reference': parameter(
      { $ref: '#/$defs/A' },
      { $defs: { A: { description: 'A' } } },
    ),
    'a refinement of a described parameter': parameter(
      { description: 'The city' },
      { oneOf: [{ properties: { a: { const: 'Oslo' } } }] },
    ),
    'the items of a list': parameter({ description: 'Tags', items: { type: 'string' } }),
    'an output': { outputSchema: { properties: { a: {} } } },
  },
  flags: {
    none: [parameter({ type: 'string' }), '"a" has no description', A],
    'a blank one': [parameter({ description: ' ' }), '"a"'],
    'a nested one': [parameter({ description: 'A', properties: { b: {} } }), '"b"'],
  },
});

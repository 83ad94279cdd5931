import { describe, expect, test } from 'vitest';
import { findingsOf, input, parameter } from './rule-tester.ts';

const TOOL = { name: 'pay', description: 'Pays for the cart' };

function driftOf(baseline, tools, actions) {
  return findingsOf('contract-drift', { frames: [{ tools }], baseline, actions }).map(
    ({ severity, message }) => `${severity}: ${message}`,
  );
}

const between = (before, after) =>
  driftOf({ tools: [{ ...TOOL, ...before }] }, [{ ...TOOL, ...after }]);
const both = (before, after) => [parameter(before), parameter(after)];
const kind = (name, properties = {}) => ({
  type: 'object',
  properties: { kind: { const: name }, ...properties },
});
const tree = (value) =>
  input({ properties: { value, children: { type: 'array', items: { $ref: '#' } } } });

const hinted = (hint) => ({ annotations: { [hint]: true } });

/** Each breaks a caller or a safeguard one way, and is harmless the other way. */
const NARROWINGS = {
  'a parameter removed': [parameter({}), input({}), '"a" was removed'],
  'a nested one removed': [
    ...both({ items: { properties: { b: {} } } }, { items: {} }),
    '"a[].b" was removed',
  ],
  'a parameter newly required': [parameter({}), parameter({}, { required: ['a'] }), 'now required'],
  'null dropped': [
    ...both({ type: ['string', 'null'] }, { type: 'string' }),
    'no longer accepts null',
  ],
  'number to integer': [...both({ type: 'number' }, { type: 'integer' }), 'accepts fractions'],
  'a type added': [...both({}, { type: 'string' }), 'no longer accepts any object'],
  'an enum member dropped': [...both({ enum: [1, 2] }, { enum: [1] }), 'no longer accepts 2'],
  'a choice dropped': [...both({ oneOf: [{ const: 1 }, { const: 2 }] }, { const: 1 }), 'accepts 2'],
  'an enum added': [...both({ type: 'string' }, { type: 'string', enum: ['x'] }), 'only "x"'],
  'a lower maximum': [...both({ maximum: 9 }, { maximum: 5 }), 'maximum 5, instead of maximum 9'],
  'an exclusive bound': [...both({ minimum: 0 }, { exclusiveMinimum: 0 }), 'exclusiveMinimum 0'],
  'a new length': [...both({}, { minLength: 1 }), 'now has minLength 1'],
  'fewer items': [...both({ maxItems: 3 }, { maxItems: 2 }), 'maxItems 2'],
  'a new pattern': [...both({}, { pattern: '^a' }), 'now has pattern "^a"'],
  'a new format': [...both({}, { format: 'email' }), 'format "email"'],
  'a coarser step': [...both({ multipleOf: 0.01 }, { multipleOf: 0.1 }), 'multipleOf 0.1'],
  'a tuple member': [...both({ items: [{}] }, { prefixItems: [{ maximum: 1 }] }), '"a[0]"'],
  'a closed schema': [input({}), input({ additionalProperties: false }), 'does not name'],
  'a new dependency': [input({}), input({ dependentRequired: { a: ['b'] } }), 'condition'],
  'a branch dropped': [
    ...both({ oneOf: [kind('x'), kind('y')] }, kind('x')),
    'accepts {"kind":"y"}',
  ],
  'one branch narrowed': [
    ...both(
      { oneOf: [kind('x', { n: {} }), kind('y')] },
      { oneOf: [kind('y'), kind('x', { n: { maximum: 1 } })] },
    ),
    '"a.n" now has maximum 1',
  ],
  'a definition narrowed': [
    ...[9, 5].map((maximum) => parameter({ $ref: '#/$defs/A' }, { $defs: { A: { maximum } } })),
    '"a" now has maximum 5',
  ],
  'a recursive schema narrowed': [tree({}), tree({ maximum: 1 }), '"value" now has maximum 1'],
  'a lost untrustedContentHint': [hinted('untrustedContentHint'), {}, 'an agent trusts the text'],
  'a wider exposedTo': [
    { exposedTo: ['https://a.example'] },
    { exposedTo: ['https://a.example', 'https://b.example'] },
    'now exposed to "https://b.example"',
  ],
};

describe.each(Object.entries(NARROWINGS))('%s', (_, [wide, narrow, message]) => {
  test('breaks', () => {
    expect(between(wide, narrow)).toEqual([expect.stringMatching(/^error: /)]);
    expect(between(wide, narrow)[0]).toContain(message);
  });
  test('is info the other way', () => {
    expect(new Set(between(narrow, wide).map((line) => line.split(':')[0]))).toEqual(
      new Set(['info']),
    );
  });
});

test.each(
  Object.entries({
    'key order': both({ type: 'string', minLength: 1 }, { minLength: 1, type: 'string' }),
    'list order': both(
      { enum: [1, 2], required: ['a', 'b'] },
      { enum: [2, 1], required: ['b', 'a'] },
    ),
    'no schema and an empty one': [{}, { inputSchema: {} }],
    'a definition moved out': [
      parameter({ type: 'string' }),
      parameter({ $ref: '#/$defs/A' }, { $defs: { A: { type: 'string' } } }),
    ],
    'two ways to allow null': both(
      { type: ['string', 'null'] },
      { anyOf: [{ type: 'null' }, { type: 'string' }] },
    ),
    'an enum as choices': both({ enum: ['x', 'y'] }, { oneOf: [{ const: 'x' }, { const: 'y' }] }),
    'a split into allOf': both(
      { minimum: 1, maximum: 2 },
      { allOf: [{ minimum: 1 }, { maximum: 2 }] },
    ),
    'one integer bound in two ways': both(
      { type: 'integer', minimum: 1 },
      { type: 'integer', exclusiveMinimum: 0 },
    ),
    "a form's whole number": both({ type: 'integer' }, { type: 'number', multipleOf: 1 }),
    'hints that a browser fills in': [
      { annotations: { readOnlyHint: true } },
      { annotations: { readOnlyHint: true, debugging: false, consequentialHint: false } },
    ],
    'no hints and false ones': [{}, { title: '', annotations: { untrustedContentHint: false } }],
    'an empty list of required names': [input({ properties: {}, required: [] }), {}],
    'another port': [{ origin: 'http://localhost:1' }, { origin: 'http://localhost:2' }],
  }),
)('%s is no change', (_, [before, after]) => {
  expect(between(before, after)).toEqual([]);
});

test.each([
  ['a scope', { scope: 'cart:read' }, { scope: 'cart:write' }, /^error: The scope changed/],
  ['a pattern', ...both({ pattern: '^a' }, { pattern: '^b' }), /^error: .*pattern "\^b"/],
  [
    'a required addition',
    input({}),
    parameter({}, { required: ['a'] }),
    /^error: .*new and required/,
  ],
  ['a description', {}, { description: 'Pays' }, /^info: The description changed/],
  [
    "a parameter's wording",
    ...both({ description: 'A' }, { description: 'B' }),
    /^info: .*description/,
  ],
])('reports %s', (_, before, after, expected) => {
  expect(between(before, after)).toEqual([expect.stringMatching(expected)]);
});

const output = (properties, required = []) => ({
  outputSchema: { type: 'object', properties, required },
});
const total = (schema) => output({ total: schema }, ['total']);

test.each([
  [
    'a required field removed',
    total({}),
    output({}),
    'error: The output field "total" was removed',
  ],
  ['a field no longer required', total({}), output({ total: {} }), 'error: .*is now optional'],
  [
    'a nested field removed',
    total({ items: total({}).outputSchema }),
    total({ items: { type: 'object' } }),
    'error: .*"total\\[].total" was removed',
  ],
  [
    'a type widened',
    total({ type: 'number' }),
    total({ type: ['number', 'null'] }),
    'error: .*null',
  ],
  ['the schema removed', total({}), {}, 'error: The output schema was removed'],
  ['an optional field removed', output({ total: {} }), output({}), 'info: .*was removed'],
  ['a required field added', output({}), total({}), 'info: .*is new and required'],
  ['an enum narrowed', total({ enum: [1, 2] }), total({ enum: [1] }), 'info: .*2'],
  ['a range changed', total({ maximum: 1 }), total({ maximum: 2 }), 'info: .*maximum 2'],
  ['the schema added', {}, total({}), 'info: The output schema is new'],
])('judges the output for its readers: %s', (_, before, after, expected) => {
  expect(between(before, after)).toEqual([expect.stringMatching(expected)]);
});

test('reports a hint that was switched on', () => {
  expect(between({}, { annotations: { untrustedContentHint: true } })).toEqual([
    'info: The annotation "untrustedContentHint" is now true.',
  ]);
});

test('reports tools and actions that went or came', () => {
  const baseline = { tools: [TOOL], actions: ['pay', 'kept'] };
  expect(driftOf(baseline, [{ name: '__proto__' }], ['kept', 'buy'])).toEqual([
    'error: The tool was removed.',
    'info: The tool is new.',
    'error: The data-agent-action "pay" was removed.',
    'info: The data-agent-action "buy" is new.',
  ]);
});

test('a target without markup has lost no action', () => {
  expect(driftOf({ tools: [TOOL], actions: ['pay'] }, [TOOL], undefined)).toEqual([]);
});

test('namesakes pair by origin', () => {
  const tools = ['https://a.example', 'https://b.example'].map((origin) => ({
    ...TOOL,
    origin,
    source: 'imperative',
    scope: origin,
  }));
  expect(driftOf({ tools }, tools.toReversed())).toEqual([]);
});

test('shared definitions are compared once, and exploding branches are refused', () => {
  const chain = (maximum) => {
    const next = (index) => ({ $ref: `#/$defs/${index + 1}` });
    const links = Array.from({ length: 40 }, (_, i) => ({
      properties: { l: next(i), r: next(i) },
    }));
    return parameter(next(-1), { $defs: Object.fromEntries([...links, { maximum }].entries()) });
  };
  expect(between(chain(2), chain(1)).join()).toContain('now has maximum 1');

  const choices = Array.from({ length: 40 }, (_, i) => ({
    anyOf: [{ minimum: i }, { maximum: i }],
  }));
  expect(between(...both({}, { allOf: choices }))).toEqual([
    expect.stringMatching(/^error: .*could not be compared/),
  ]);
});

test.for(['readOnlyHint', 'consequentialHint'])('a change of %s fails both ways', (hint) => {
  const changes = [...between({}, hinted(hint)), ...between(hinted(hint), {})];
  expect(changes).toEqual(Array(2).fill(expect.stringMatching(/^error: The effect changed/)));
});

test('a lost consequentialHint fails even beside a sideEffect, which the browser drops', () => {
  const kept = { sideEffect: 'irreversible' };
  expect(between({ ...kept, ...hinted('consequentialHint') }, kept)).toEqual([
    expect.stringMatching(/^error: .*"consequentialHint" is now false/),
  ]);
});

test('a new tool fails only if it is irreversible', () => {
  expect(
    driftOf({ tools: [] }, [TOOL, { ...TOOL, name: 'wipe', ...hinted('consequentialHint') }]),
  ).toEqual(['info: The tool is new.', 'error: The tool is new, and irreversible.']);
});

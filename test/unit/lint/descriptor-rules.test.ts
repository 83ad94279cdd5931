import { input, parameter, testRule } from './rule-tester.ts';

const irreversible = (schema) => ({ sideEffect: 'irreversible', ...input(schema) });
const toolsNamed = (length) => Array.from({ length }, (_, index) => ({ name: `t${index}` }));

testRule('name-namespaced', {
  passes: {
    camelCase: { name: 'cart.applyDiscount' },
    'three parts': { name: 'shop.v2.add_item' },
  },
  flags: {
    'a bare name': [{ name: 'applyDiscount' }, 'not dot-separated', '/name'],
    underscores: [{ name: 'cart_add' }, 'cart_add'],
    'an empty part': [{ name: 'cart..add' }, 'cart..add'],
    'a dot at the end': [{ name: 'cart.' }, 'cart.'],
  },
});

testRule('description-too-short', {
  passes: { '20 characters': { description: 'a'.repeat(20) } },
  flags: {
    '19 characters': [{ description: 'a'.repeat(19) }, '19 characters', '/description'],
    padding: [{ description: 'Adds'.padEnd(30) }, '4 characters'],
    none: [{ description: '' }, 'no description'],
  },
});

testRule('context-budget', {
  passes: {
    'text at each limit': {
      name: 'a'.repeat(30),
      description: 'a'.repeat(500),
      ...parameter({ description: 'a'.repeat(150) }),
    },
    '40 tools': { frames: [{ tools: toolsNamed(40) }] },
  },
  flags: {
    'a long name': [{ name: 'a'.repeat(31) }, '31 characters', '/name'],
    'a long description': [{ description: 'a'.repeat(501) }, 'at most 500', '/description'],
    'a long parameter description': [parameter({ description: 'a'.repeat(151) }), 'at most 150'],
    '41 tools in two frames': [
      { frames: [{ tools: toolsNamed(40) }, { id: '1', tools: toolsNamed(1) }] },
      '41 tools',
    ],
  },
});

testRule('side-effect-declared', {
  passes: {
    'one that was not read': { partial: true },
    read: { sideEffect: 'read' },
    irreversible: { sideEffect: 'irreversible' },
  },
  flags: {
    none: [{}, 'no sideEffect', '/sideEffect'],
    'a hint alone': [{ annotations: { readOnlyHint: true } }, 'no sideEffect'],
    'another word': [{ sideEffect: 'delete' }, '"delete" is not'],
  },
});

testRule('side-effect-conflict', {
  passes: {
    agreement: { sideEffect: 'read', annotations: { readOnlyHint: true } },
    'a hint alone': { annotations: { readOnlyHint: true, consequentialHint: false } },
    'the false that Chromium fills in': {
      sideEffect: 'write',
      annotations: { readOnlyHint: false },
    },
  },
  flags: {
    'a write': [{ sideEffect: 'write', annotations: { readOnlyHint: true } }, '"write"'],
    'both hints': [
      { annotations: { readOnlyHint: true, consequentialHint: true } },
      'consequential',
    ],
  },
});

testRule('consequence-undeclared', {
  passes: {
    'the hint': { name: 'buy', annotations: { consequentialHint: true } },
    'an irreversible effect': { name: 'buy', sideEffect: 'irreversible' },
    'a form': { name: 'buy', source: 'declarative' },
    'an effect that was not read': { name: 'buy', partial: true },
    'a small removal': { name: 'clear_basket' },
  },
  flags: {
    'a purchase': [{ name: 'purchase_basket' }, 'no consequentialHint'],
    'a mere write': [{ name: 'set_user_role', sideEffect: 'write' }, 'who has access'],
  },
});

testRule('annotation-ignored', {
  passes: {
    'the hints that the browser keeps': { annotations: { readOnlyHint: true, debugging: false } },
    "MCP's other hints": {
      annotations: { title: 'Add', idempotentHint: true, openWorldHint: true },
    },
    "a page's own": { annotations: { category: 'cart', billing: true, priority: 2 } },
    'a false destructiveHint': { annotations: { destructiveHint: false } },
    'both words': { annotations: { destructiveHint: true, consequentialHint: true } },
  },
  flags: {
    readOnly: [{ annotations: { readOnly: true } }, 'Use "readOnlyHint"', '/annotations/readOnly'],
    'snake case': [{ annotations: { untrusted_content: true } }, 'Use "untrustedContentHint"'],
    'a typo': [{ annotations: { consequentalHint: true } }, 'Use "consequentialHint"'],
    destructiveHint: [
      { annotations: { destructiveHint: true } },
      'drops the annotation "destructiveHint"',
    ],
    'a string': [{ annotations: { readOnlyHint: 'yes' } }, 'reads it as true'],
  },
});

testRule('schema-array-items', {
  passes: {
    'any items': parameter({ type: 'array', items: {} }),
    'a tuple': parameter({ type: 'array', prefixItems: [{}] }),
    'items through allOf': parameter({ type: 'array', allOf: [{ items: {} }] }),
    'a test of the type': parameter({ not: { type: 'array' } }),
    'an output': { outputSchema: { type: 'array' } },
  },
  flags: {
    'a bare array': [parameter({ type: 'array' }), 'no "items"', '/inputSchema/properties/a'],
    'a nested, nullable one': [
      parameter({ type: 'array', items: { type: ['array', 'null'] } }),
      'no "items"',
    ],
  },
});

testRule('parameter-name', {
  passes: {
    'dots and dashes': input({ properties: { 'user.e-mail_2': {}, ['a'.repeat(64)]: {} } }),
    'a nested name': parameter({ properties: { 'user[email]': {} } }),
  },
  flags: {
    brackets: [input({ properties: { 'user[email]': {} } }), '"user[email]"'],
    'a long name': [input({ properties: { ['a'.repeat(65)]: {} } }), 'Some clients refuse'],
    'a name in two branches': [
      input({ anyOf: [{ properties: { 'a b': {} } }, { properties: { 'a b': {} } }] }),
      '"a b"',
    ],
  },
});

testRule('scope-declared', {
  passes: { 'a scope': { scope: 'cart:write' }, 'one that was not read': { partial: true } },
  flags: { none: [{}, 'no scope', '/scope'], 'a blank one': [{ scope: ' ' }, 'no scope'] },
});

testRule('idempotency-key', {
  passes: {
    'a write': { sideEffect: 'write' },
    'a schema that was left out': { sideEffect: 'irreversible', problem: 'Too large.' },
    'a required key': irreversible({ required: ['idempotencyKey'] }),
    'one required by allOf': irreversible({ allOf: [{ required: ['idempotencyKey'] }] }),
  },
  flags: {
    'an optional key': [irreversible({ properties: { idempotencyKey: {} } }), 'No required'],
    'a key in one branch': [
      irreversible({ anyOf: [{ required: ['idempotencyKey'] }, {}] }),
      'No required',
    ],
    consequentialHint: [{ annotations: { consequentialHint: true } }, 'irreversible'],
  },
});

testRule('dry-run', {
  passes: {
    'an undeclared tool': {},
    'a boolean': irreversible({ properties: { dryRun: { type: 'boolean' } } }),
    'a nullable one': irreversible({ properties: { dryRun: { type: ['boolean', 'null'] } } }),
    'one by reference': irreversible({
      properties: { dryRun: { $ref: '#/$defs/Flag' } },
      $defs: { Flag: { type: 'boolean' } },
    }),
  },
  flags: {
    none: [irreversible({}), 'No boolean "dryRun"'],
    'a string': [irreversible({ properties: { dryRun: { type: 'string' } } }), 'No boolean'],
  },
});

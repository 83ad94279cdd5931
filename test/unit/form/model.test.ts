/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema */
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import {
  afterUsingKey,
  asForm,
  asJson,
  newDraft,
  readDraft,
} from '../../../src/core/calls/form/draft.ts';
import {
  afterPicking,
  followingPlan,
  withPlace,
  withProperty,
} from '../../../src/core/calls/form/edit.ts';
import { entryOf } from '../../../src/core/calls/form/entry.ts';
import { hintOf } from '../../../src/core/calls/form/hint.ts';
import { initialEntry } from '../../../src/core/calls/form/initial.ts';
import { canShow, planField } from '../../../src/core/calls/form/plan.ts';
import { read } from '../../../src/core/calls/form/read.ts';
import { controlsIn, formOf, namesIn, render } from './render.tsx';

const text = { type: 'string' };
const planOf = (schema, entry?, picks?) => planField(formOf(schema), [schema], entry, picks);
const initialValue = (schema) => read(initialEntry(formOf(schema), [schema], true)).value;
const typed = (text) => ({ kind: 'number', text });

describe('controls', () => {
  test.for([
    [{ anyOf: [text, { type: 'null' }] }, 'string'],
    [{ type: ['string', 'null'] }, 'string'],
    [{ oneOf: [{ const: null }, { type: 'integer' }] }, 'number'],
    [{ type: ['array', 'null'], items: text }, 'array'],
    [
      { anyOf: [{ $ref: '#/$defs/a' }, { type: 'null' }], $defs: { a: { properties: {} } } },
      'object',
    ],
  ])('%j keeps its own control, and can be null', ([schema, control]) => {
    expect(planOf(schema)).toMatchObject({ control, nullable: true, selectors: [] });
  });

  test.for([
    [{ $ref: '#/definitions/Size', definitions: { Size: { enum: [1, 2, 4] } } }, [1, 2, 4]],
    [{ type: ['boolean', 'null'] }, [true, false, null]],
    [{ anyOf: [{ enum: ['a'] }, { type: 'null' }] }, ['a', null]],
    [{ type: 'string', enum: ['a', null, 'a'] }, ['a']],
    [{ allOf: [{ enum: [1, 2, 3] }, { enum: [3, 2] }] }, [2, 3]],
    [{ type: 'null' }, [null]],
  ])('%j is a choice of %j', ([schema, values]) => {
    expect(planOf(schema).choices.map(({ value }) => value)).toEqual(values);
  });

  test.for([
    {},
    { not: text },
    { allOf: [text, { type: 'number' }] },
    { $ref: '#' },
    { $ref: '#/x' },
  ])('%j gets a JSON editor', (schema) => {
    expect(planOf(schema).control).toBe('json');
  });

  test('a union that only adds rules asks for no choice', () => {
    const schema = {
      properties: { a: text, b: text },
      anyOf: [{ required: ['a'] }, { required: ['b'] }],
    };
    expect(planOf(schema)).toMatchObject({ control: 'object', selectors: [] });
  });

  test('a value decides its option, even when it is wrong or unfinished', () => {
    const schema = {
      anyOf: [
        text,
        { type: 'integer', minimum: 5 },
        { properties: { a: text } },
        { properties: { b: text } },
      ],
    };
    const picked = (entry) => planOf(schema, entry).selectors[0].picked;
    expect(
      [undefined, typed('7'), typed('1'), typed('-'), entryOf({ b: 'x' })].map(picked),
    ).toEqual([0, 1, 1, 1, 3]);
  });

  test.for([
    [text, 1],
    [text, null],
    [{ enum: ['a'] }, 'b'],
    [{ type: 'array', uniqueItems: true, items: { enum: ['a'] } }, ['a', 'a']],
  ])('%j cannot show %j, which is then edited as JSON', ([schema, value]) => {
    expect(canShow(planOf(schema, entryOf(value)), entryOf(value))).toBe(false);
    expect(controlsIn(render({ properties: { a: schema } }, entryOf({ a: value })))).toEqual([
      'object',
      'json',
    ]);
  });

  test.for([
    [{ type: 'integer', minimum: 1, maximum: 8 }, 'integer, 1 to 8'],
    [{ type: 'number', exclusiveMinimum: 0, multipleOf: 0.5 }, 'number, > 0, step 0.5'],
    [{ type: 'string', maxLength: 9, pattern: '^a' }, 'string, up to 9 characters, ^a'],
    [{ type: 'string', format: '^#[0-9a-zA-Z]{6}$' }, 'color'],
    [z.toJSONSchema(z.email().max(50)), 'email, up to 50 characters'],
    [z.toJSONSchema(z.iso.datetime()), 'date-time'],
    [z.toJSONSchema(z.uuid()), 'uuid'],
    [{ type: 'string', format: 'email', pattern: '@a.org$' }, 'email, @a.org$'],
    [{ type: 'string', format: 'sku', pattern: '^[A-Z]+$' }, 'sku, ^[A-Z]+$'],
  ])('%j is summed up as %j', ([schema, hint]) => {
    expect(hintOf(planOf(schema))).toBe(hint);
  });

  test('a value finds its option among thousands', () => {
    const anyOf = [...[...Array(3000).keys()].map((n) => ({ const: `c${n}` })), text];
    const picked = (value) => planOf({ anyOf }, entryOf(value)).selectors[0].picked;
    expect(['c2999', 'other'].map(picked)).toEqual([2999, 3000]);
  });

  test('a recursive schema unfolds only as far as its value goes', () => {
    const schema = { properties: { name: text, next: { $ref: '#' } } };
    expect(namesIn(render(schema, entryOf({})))).toEqual(['/name']);
    expect(namesIn(render(schema, entryOf({ next: {} })))).toEqual(['/name', '/next/name']);
  });

  test('references that multiply at each level make a form of bounded size', () => {
    const level = (n) => ({
      properties: Object.fromEntries(
        [...Array(10).keys()].map((key) => [key, { $ref: `#/$defs/${n + 1}` }]),
      ),
    });
    const $defs = Object.fromEntries(
      [...Array(21).keys()].map((n) => [n, n < 20 ? level(n) : text]),
    );
    expect(controlsIn(render({ ...level(0), $defs }, entryOf({}))).length).toBeLessThan(4000);
  });
});

describe('an untouched form', () => {
  test('leaves optional fields out, and their defaults with them', () => {
    const page = { properties: { size: { type: 'integer', default: 5 } }, required: ['size'] };
    expect(
      initialValue({
        properties: { id: text, tags: { type: 'array' }, on: { type: 'boolean' }, page },
        required: ['id', 'on'],
      }),
    ).toEqual({});
  });

  test('holds defaults, required constants and required objects', () => {
    const properties = {
      zero: { type: 'integer', default: 0 },
      none: { type: ['string', 'null'], default: null },
      unfit: { type: 'string', default: null },
      version: { const: 2 },
      inner: { properties: { on: { type: 'boolean', default: false } } },
    };
    expect(initialValue({ properties, required: ['version', 'inner'] })).toEqual({
      zero: 0,
      none: null,
      version: 2,
      inner: { on: false },
    });
  });

  test('ends where a schema requires itself', () => {
    expect(initialValue({ properties: { next: { $ref: '#' } }, required: ['next'] })).toEqual({});
  });
});

describe('numbers', () => {
  test.for([
    ['-3.05', -3.05],
    [' 007 ', 7],
    ['+.5', 0.5],
    ['0', 0],
    ['1e21', 1e21],
    ['9007199254740992', 2 ** 53],
  ])('%j is sent as %d', ([literal, value]) => {
    expect(read(typed(literal))).toEqual({ value, unreadable: [] });
    expect(readDraft(asJson({ entry: typed(literal) })).value).toBe(value);
  });

  test.for(['-', '1e', '3.', '.', '1,5', '0x10', 'Infinity', ' ', '1e999', '9007199254740993'])(
    '%j is not sent',
    (literal) => {
      const entry = { kind: 'object', members: [{ id: 0, key: 'n', entry: typed(literal) }] };
      expect(read(entry)).toMatchObject({ value: {}, unreadable: [{ pointer: '/n' }] });
    },
  );

  test('digits that JavaScript cannot hold survive the way from JSON to the form and back', () => {
    const form = asForm({ entry: entryOf({}), json: '{"id": 9007199254740993}' });
    expect(readDraft(form).unreadable).toEqual([
      { pointer: '/id', message: expect.stringContaining('cannot hold 9007199254740993') },
    ]);
    expect(asJson(form).json).toContain('9007199254740993');
  });
});

describe('the JSON view', () => {
  test('gives unfinished text back to the form', () => {
    const draft = { entry: { kind: 'object', members: [{ id: 0, key: 'n', entry: typed('1e') }] } };
    expect(readDraft(asJson(draft)).unreadable[0].message).toMatch(/^Invalid JSON at line 2/);
    expect(asForm(asJson(draft))).toEqual(draft);
  });

  test('never falls back on the last good value', () => {
    const draft = { entry: entryOf({ a: 1 }), json: '{"a": 2' };
    expect(readDraft(draft).value).toBeUndefined();
    expect(asForm(draft)).toBeUndefined();
  });
});

describe('editing', () => {
  test("properties are sent in the schema's order, whichever is typed first", () => {
    const order = ['a', 'b', 'c'];
    const members = ['c', 'a', 'b'].reduce(
      (all, key) => withProperty(all, key, entryOf(1), order),
      [],
    );
    expect(Object.keys(read({ kind: 'object', members }).value)).toEqual(order);
  });

  test('a tuple may stop early, but has no holes', () => {
    const second = withPlace([], 1, entryOf(2), 3);
    expect(read({ kind: 'array', items: second }).unreadable).toMatchObject([{ pointer: '/0' }]);
    expect(withPlace(second, 1, undefined, 3)).toEqual([]);
  });

  test('a name given twice is refused', () => {
    const members = [0, 1].map((id) => ({ id, key: 'a', free: true, entry: entryOf(id) }));
    expect(read({ kind: 'object', members }).unreadable).toEqual([
      { pointer: '/a', message: 'Has the same name as another field' },
    ]);
  });

  test('what a condition hides is not sent, and comes back with its field', () => {
    const schema = {
      properties: { country: { enum: ['US', 'FR'] } },
      if: { properties: { country: { const: 'US' } } },
      then: { properties: { zip: text } },
      else: { properties: { vat: { type: 'number', default: 20 } } },
    };
    const choose = (entry, country) => {
      const next = { ...entry, members: withProperty(entry.members, 'country', entryOf(country)) };
      return followingPlan(formOf(schema), planOf(schema, entry), planOf(schema, next), next);
    };
    const french = choose(entryOf({ country: 'US', zip: '10001', extra: 1 }), 'FR');
    expect(read(french).value).toEqual({ country: 'FR', vat: 20, extra: 1 });
    expect(read(choose(french, 'US')).value).toEqual({ country: 'US', zip: '10001', extra: 1 });
  });

  test('picking another option makes nothing up, but its constant', () => {
    const schema = { anyOf: [text, { type: 'number' }, { const: 'auto' }] };
    const entry = entryOf('wide');
    const field = { schemas: [schema], required: false, plan: planOf(schema, entry), entry };
    expect([1, 2].map((pick) => read(afterPicking(formOf(schema), field, [pick])).value)).toEqual([
      undefined,
      'auto',
    ]);
  });
});

describe('an idempotency key', () => {
  const tool = {
    inputSchema: { properties: { idempotencyKey: { type: 'string', minLength: 16 } } },
  };
  const keyIn = (draft) => readDraft(draft).value.idempotencyKey;

  test.for([(draft) => draft, asJson])(
    'is fresh in a new draft, and again once it is used',
    (view) => {
      const draft = view(newDraft(tool, entryOf({ a: 1, idempotencyKey: 'logged' })));
      const next = afterUsingKey(tool, draft, readDraft(draft).value);
      expect(new Set(['logged', keyIn(draft), keyIn(next)]).size).toBe(3);
      expect(readDraft(next).value).toEqual({ a: 1, idempotencyKey: next.ownKey });
    },
  );

  test('stays if the user typed it', () => {
    const draft = { ...newDraft(tool, entryOf({})), entry: entryOf({ idempotencyKey: 'mine' }) };
    expect(afterUsingKey(tool, draft, { idempotencyKey: 'mine' })).toBe(draft);
  });
});

import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import * as v from 'valibot';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as zod3 } from 'zod/v3';
import { ContractError, createRegistry, fail, ok } from 'toolscope/kit';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { KEY, READ } from './tools.ts';

const echo = (inputSchema, fields = {}, options = {}) =>
  createRegistry(options).defineTool({
    ...READ,
    inputSchema,
    handler: (input) => input,
    ...fields,
  });

const isEven = (n) => n % 2 === 0;
const LIBRARIES = {
  zod: {
    input: z.object({
      q: z.string().trim(),
      limit: z.number().refine(isEven, 'Must be even').default(10),
    }),
    union: z.union([z.object({ id: z.number() }), z.object({ name: z.string() })]),
    open: z.looseObject({}),
    output: z.object({ total: z.number() }),
  },
  valibot: {
    input: toStandardJsonSchema(
      v.object({
        q: v.pipe(v.string(), v.trim()),
        limit: v.optional(v.pipe(v.number(), v.check(isEven, 'Must be even')), 10),
      }),
    ),
    union: toStandardJsonSchema(
      v.union([v.object({ id: v.number() }), v.object({ name: v.string() })]),
    ),
    open: toStandardJsonSchema(v.objectWithRest({}, v.number())),
    output: toStandardJsonSchema(v.object({ total: v.number() })),
  },
  arktype: {
    input: type({
      q: 'string.trim',
      limit: type('number')
        .narrow((n, context) => isEven(n) || context.reject({ message: 'Must be even' }))
        .default(10),
    }),
    union: type({ id: 'number' }).or({ name: 'string' }),
    open: type({ '[string]': 'number' }),
    output: type({ total: 'number', '+': 'delete' }),
  },
};

describe.each(Object.entries(LIBRARIES))('a schema of %s', (_, { input, union, open, output }) => {
  test('is published as closed JSON Schema, in which a default is optional', () => {
    expect(echo(input).inputSchema).toMatchObject({
      type: 'object',
      properties: { q: { type: 'string' }, limit: { type: 'number', default: 10 } },
      required: ['q'],
      additionalProperties: false,
    });
  });

  test('gives the handler its output, with defaults and transforms', async () => {
    expect(await echo(input).call({ q: ' tea ' })).toEqual(ok({ q: 'tea', limit: 10 }));
  });

  test('refuses input by its own rules and words, and a misspelt key too', async () => {
    const { code, meta } = await echo(input).call({ q: 'tea', limit: 3, limt: 4 });
    expect([code, meta.problems]).toEqual([
      'invalid_input',
      [
        { pointer: '/limit', message: 'Must be even' },
        { pointer: '/limt', message: 'Is not in the schema. Did you mean "limit"?' },
      ],
    ]);
  });

  test('may be a union of objects', async () => {
    const tool = echo(union);
    expect(tool.inputSchema.type).toBe('object');
    expect(await tool.call({ name: 'a' })).toEqual(ok({ name: 'a' }));
    expect(await tool.call({ name: 'a', other: 1 })).toMatchObject({ code: 'invalid_input' });
  });

  test('stays open if it says what other keys hold', async () => {
    expect(() => echo(open)).toThrow('schema-closed');
    expect(await echo(open, {}, { preset: 'recommended' }).call({ a: 1 })).toEqual(ok({ a: 1 }));
  });

  test('checks the data of a result, and publishes the envelope around it', async () => {
    const handler = vi.fn();
    const tool = echo(READ.inputSchema, { outputSchema: output, handler });
    handler.mockReturnValueOnce({ total: 1, passwordHash: 'x' });
    handler.mockReturnValueOnce(fail('empty', 'The cart is empty.'));
    handler.mockReturnValueOnce(ok({ total: 'many' }));
    const answers = [await tool.call({}), await tool.call({}), await tool.call({})];
    expect(answers).toMatchObject([
      { status: 'ok' },
      { code: 'empty' },
      { code: 'invalid_result', meta: { problems: [{ pointer: '/total' }] } },
    ]);
    expect(answers[0].data).toEqual({ total: 1 });
    expect(answers.flatMap((answer) => validate(tool.outputSchema, answer))).toEqual([]);
    expect(validate(tool.outputSchema, ok({ total: 'many' }))).toHaveLength(1);
  });
});

test.each([
  ['zod 3', zod3.object({}), 'Use zod 4'],
  ['zod/mini', mini.object({}), 'not "zod/mini"'],
  ['bare valibot', v.object({}), 'toStandardJsonSchema()'],
  ['a Date', z.object({ day: z.date() }), 'JSON Schema cannot express: Date'],
  ['a bare shape', { q: z.string() }, '"q" is a zod schema inside a plain object'],
  ['a string', z.string(), 'must be of type "object"'],
])('%s is refused as an input schema, with advice', (_, schema, advice) => {
  expect(() => echo(schema)).toThrow(ContractError);
  expect(() => echo(schema)).toThrow(advice);
});

test('the result of z.toJSONSchema() is plain JSON Schema, and fills in nothing', async () => {
  const schema = z.toJSONSchema(z.strictObject({ n: z.number().default(1) }), { io: 'input' });
  expect(await echo(schema).call({})).toEqual(ok({}));
});

test('references resolve in a named input schema and in a recursive output schema', async () => {
  const Folder = z.object({
    name: z.string().meta({ id: 'Name' }),
    get folders() {
      return z.array(Folder);
    },
  });
  const tool = echo(z.object({ depth: z.number() }).meta({ id: 'Query' }), {
    outputSchema: Folder,
  });
  expect(await tool.call({ depth: 1, dept: 2 })).toMatchObject({ code: 'invalid_input' });
  const tree = { name: 'a', folders: [{ name: 1, folders: [] }] };
  expect(validate(tool.outputSchema, ok(tree))).toMatchObject([
    { pointer: '/data/folders/0/name' },
  ]);
});

test('a refinement may be async, and one that throws is a failure with its error', async () => {
  const error = new Error('The stock service is down');
  const inStock = vi.fn(async (id) => (id === 'down' ? Promise.reject(error) : id === 'tea'));
  const onCall = vi.fn();
  const tool = echo(z.object({ id: z.string().refine(inStock, 'Is sold out') }), {}, { onCall });
  expect(await tool.call({ id: 'tea' })).toEqual(ok({ id: 'tea' }));
  expect(await tool.call({ id: 'jam' })).toMatchObject({ message: '/id: Is sold out' });
  expect(await tool.call({ id: 'down' })).toEqual(fail('handler_failed', error.message));
  expect(onCall.mock.lastCall[0].error).toBe(error);
  expect(inStock).toHaveBeenCalledTimes(3);
});

describe('an irreversible tool with zod schemas', () => {
  const inputSchema = z.object({
    day: z.iso.date().transform((text) => new Date(text)),
    idempotencyKey: z.string(),
    dryRun: z.boolean().default(true),
  });
  const input = { day: '2030-01-31', idempotencyKey: KEY };

  test('does not use up its key on a dry run that is the default', async () => {
    const handler = vi.fn(({ day, dryRun }) => ({ year: day.getUTCFullYear(), dryRun }));
    const tool = echo(inputSchema, { sideEffect: 'irreversible', handler });
    expect(await tool.call(input)).toEqual(ok({ year: 2030, dryRun: true }, { dryRun: true }));
    const real = { ...input, dryRun: false };
    expect(await tool.call(real)).toEqual(ok({ year: 2030, dryRun: false }));
    expect((await tool.call(real)).meta).toEqual({ replayed: true });
    expect(handler).toHaveBeenCalledTimes(2);
  });

  test('does not act twice because its result broke the output schema', async () => {
    const handler = vi.fn(() => 'paid');
    const outputSchema = z.object({ receipt: z.number() });
    const tool = echo(inputSchema, { sideEffect: 'irreversible', outputSchema, handler });
    await tool.call({ ...input, dryRun: false });
    expect(await tool.call({ ...input, dryRun: false })).toMatchObject({ code: 'invalid_result' });
    expect(handler).toHaveBeenCalledOnce();
  });
});

import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { createRegistry, fail, ok } from 'toolscope/kit';
import { KEY, PAY, READ, till } from './tools.ts';

const FIRST = ok({ receipt: 1 });
const REPLAY = ok({ receipt: 1 }, { replayed: true });

describe('a key', () => {
  test('replays, whatever the order of the arguments', async () => {
    const { pay, tool, handler } = till();
    expect(await pay({ address: { city: 'Oslo', zip: '1' } })).toEqual(FIRST);
    const reordered = {
      dryRun: false,
      address: { zip: '1', city: 'Oslo' },
      idempotencyKey: KEY,
      amount: 5,
    };
    expect(await tool.call(reordered)).toEqual(REPLAY);
    expect(handler).toHaveBeenCalledOnce();
  });

  test('fails with other arguments, and still replays its own', async () => {
    const { pay } = till();
    await pay();
    expect(await pay({ amount: 6 })).toMatchObject({ code: 'idempotency_conflict' });
    expect(await pay()).toEqual(REPLAY);
  });

  test('is not used up by a dry run, and a dry run is never a replay', async () => {
    const { pay } = till();
    expect(await pay({ dryRun: true, amount: 9 })).toEqual(ok({ receipt: 1 }, { dryRun: true }));
    expect(await pay()).toEqual(ok({ receipt: 2 }));
    expect(await pay({ dryRun: true })).toEqual(ok({ receipt: 3 }, { dryRun: true }));
  });

  test('is not used up by a failure', async () => {
    const { pay, handler } = till();
    handler.mockReturnValueOnce(fail('declined', 'No')).mockRejectedValueOnce(new Error('offline'));
    await pay();
    await pay();
    expect(await pay()).toEqual(ok({ receipt: 3 }));
  });

  test('is used up by a handler that acted, though its result was lost', async () => {
    const { pay, handler } = till();
    handler.mockReturnValue(ok(1n));
    await pay();
    expect(await pay()).toMatchObject({ code: 'invalid_result', meta: { replayed: true } });
    expect(handler).toHaveBeenCalledOnce();
  });

  test('belongs to one tool', async () => {
    const { pay, registry } = till();
    await pay();
    const refund = registry.defineTool({ ...PAY, name: 'cart.refund', handler: () => 'refunded' });
    expect(await refund.call({ amount: 5, idempotencyKey: KEY })).toEqual(ok('refunded'));
  });

  test('replays the answer as it was given', async () => {
    const { pay, handler } = till();
    const live = { receipt: 1 };
    handler.mockReturnValue(ok(live));
    (await pay()).data.receipt = 2;
    live.receipt = 3;
    expect(await pay()).toEqual(REPLAY);
  });

  test('a dryRun that the schema does not declare is an argument like any other', async () => {
    const { defineTool } = createRegistry({ rules: { 'schema-closed': 'off' } });
    const inputSchema = { type: 'object', properties: { idempotencyKey: { type: 'string' } } };
    const tool = defineTool({ ...READ, sideEffect: 'write', inputSchema, handler: () => 1 });
    expect(await tool.call({ idempotencyKey: KEY, dryRun: true })).toEqual(ok(1));
    expect(await tool.call({ idempotencyKey: KEY })).toMatchObject({
      code: 'idempotency_conflict',
    });
  });
});

describe('a key and a dryRun that the schema declares indirectly', () => {
  const { additionalProperties: _closed, ...fields } = PAY.inputSchema;
  const schemas = {
    allOf: { allOf: [fields] },
    $ref: { $ref: '#/$defs/Payment', $defs: { Payment: fields } },
    'every option of a union': { anyOf: [fields, { ...fields, minProperties: 3 }] },
  };

  test.each(Object.entries(schemas))('work through %s', async (_, schema) => {
    const inputSchema = { type: 'object', unevaluatedProperties: false, ...schema };
    const handler = vi.fn(() => ok({ receipt: handler.mock.calls.length }));
    const tool = createRegistry().defineTool({ ...PAY, inputSchema, handler });
    const args = { amount: 5, idempotencyKey: KEY };
    expect([await tool.call(args), await tool.call(args)]).toEqual([FIRST, REPLAY]);
    expect(handler).toHaveBeenCalledOnce();
    expect((await tool.call({ ...args, dryRun: true })).meta).toEqual({ dryRun: true });
  });
});

describe('concurrent calls with one key', () => {
  test('run once, even with a slow store', async () => {
    const answers = new Map();
    const later = (work) => new Promise((resolve) => setImmediate(() => resolve(work())));
    const store = {
      get: (key) => later(() => answers.get(key)),
      set: (key, value) => later(() => answers.set(key, value)),
    };
    const { pay, handler } = till({ store });
    const [first, second, other] = await Promise.all([pay(), pay(), pay({ amount: 6 })]);
    expect([first, second, other.code]).toEqual([FIRST, REPLAY, 'idempotency_conflict']);
    expect(handler).toHaveBeenCalledOnce();
  });

  test('share a failure', async () => {
    const { pay, handler } = till();
    handler.mockRejectedValueOnce(new Error('offline'));
    const answers = await Promise.all([pay(), pay()]);
    expect(answers.map(({ message }) => message)).toEqual(['offline', 'offline']);
    expect(handler).toHaveBeenCalledOnce();
  });
});

describe('the store', () => {
  test('carries keys from one registry to the next', async () => {
    const store = new Map();
    await till({ store }).pay();
    expect(await till({ store }).pay()).toEqual(REPLAY);
  });

  test('still opens version 1', async () => {
    const sample = JSON.parse(readFileSync('test/formats/kit-store-v1.json', 'utf8'));
    expect(await till({ store: new Map(Object.entries(sample)) }).pay()).toEqual(REPLAY);
  });

  test.each([() => Promise.reject(new Error('down')), () => '{', () => '{"version":2}'])(
    'that cannot be read stops the call',
    async (get) => {
      const { pay, handler } = till({ store: { get, set() {} } });
      expect(await pay()).toMatchObject({ code: 'store_failed' });
      expect(handler).not.toHaveBeenCalled();
    },
  );

  test('that cannot be written hides no success, and causes no repeat', async () => {
    const error = new Error('full');
    const onCall = vi.fn();
    const { pay } = till({ onCall, store: { get: () => null, set: () => Promise.reject(error) } });
    expect([await pay(), await pay()]).toEqual([FIRST, REPLAY]);
    expect(onCall.mock.calls[0][0]).toMatchObject({ outcome: 'ok', error });
  });

  test('by default keeps the latest 1,000 keys', async () => {
    const { pay } = till();
    for (let n = 0; n <= 1000; n++) await pay({ idempotencyKey: KEY + n });
    expect((await pay({ idempotencyKey: KEY + 1 })).meta).toEqual({ replayed: true });
    expect((await pay({ idempotencyKey: KEY + 0 })).meta).toEqual({});
  });
});

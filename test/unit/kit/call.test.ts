import { describe, expect, test, vi } from 'vitest';
import { createRegistry, fail, ok } from 'toolscope/kit';
import { KEY, READ, till } from './tools.ts';

const answerOf = (handler) =>
  createRegistry()
    .defineTool({ ...READ, handler })
    .call({});

describe('envelopes', () => {
  test('ok and fail carry their meta', () => {
    expect(ok(1, { page: 2 })).toEqual({ status: 'ok', data: 1, meta: { page: 2 } });
    expect(fail('sold_out', 'None left')).toEqual({
      status: 'error',
      code: 'sold_out',
      message: 'None left',
      meta: {},
    });
  });

  test.each([
    [undefined, ok(null)],
    [false, ok(false)],
    [{ status: 'shipped' }, ok({ status: 'shipped' })],
    [{ status: 'ok', uptime: 3 }, ok({ status: 'ok', uptime: 3 })],
    [{ status: 'ok', data: 1 }, ok(1)],
    [{ status: 'ok', data: 1, meta: null }, ok(1)],
    [{ status: 'error', message: 'No' }, fail('handler_failed', 'No')],
    [ok({ at: new Date(0) }), ok({ at: '1970-01-01T00:00:00.000Z' })],
  ])('a handler that returns %o', async (returned, envelope) => {
    expect(await answerOf(async () => returned)).toEqual(envelope);
  });

  test.each([new RangeError('No seat 99'), 'No seat 99', { message: 'No seat 99' }])(
    'a throw of %s is a failure',
    async (thrown) => {
      expect(await answerOf(() => Promise.reject(thrown))).toEqual(
        fail('handler_failed', 'No seat 99'),
      );
    },
  );

  test.each([undefined, Object.create(null)])(
    'a throw with no message is one too',
    async (thrown) => {
      expect(await answerOf(() => Promise.reject(thrown))).toMatchObject({
        code: 'handler_failed',
      });
    },
  );

  test('a result that JSON cannot carry is a failure', async () => {
    expect(await answerOf(() => ok(1n))).toMatchObject({ code: 'invalid_result' });
  });
});

describe('input', () => {
  test('is validated before the handler, with each problem at its field', async () => {
    const { pay, handler } = till();
    const { code, message, meta } = await pay({ amount: 0, idempotencyKey: undefined });
    expect(code).toBe('invalid_input');
    expect(message).toContain('/amount');
    expect(meta.problems.map(({ pointer }) => pointer).sort()).toEqual([
      '/amount',
      '/idempotencyKey',
    ]);
    expect(handler).not.toHaveBeenCalled();
  });

  test.each([
    ['text'],
    [[]],
    [{ amount: 1n }],
    [JSON.parse(`{"amount":1,"idempotencyKey":"${KEY}","__proto__":{}}`)],
  ])('refuses %o', async (input) => {
    expect(await till().tool.call(input)).toMatchObject({ code: 'invalid_input' });
  });

  test('cannot be changed once it has been checked', async () => {
    const { tool, handler } = till();
    const input = { amount: 5, idempotencyKey: KEY };
    const answer = tool.call(input);
    input.amount = -1;
    await answer;
    expect(handler.mock.calls[0][0].amount).toBe(5);
  });

  test.each(['cart.nothing', '__proto__', 'constructor'])('%s names no tool', async (name) => {
    expect(await till().registry.callTool(name, {})).toMatchObject({ code: 'unknown_tool' });
  });
});

describe('capabilities', () => {
  test.each([
    [['cart:read']],
    [[]],
    [undefined],
    [() => undefined],
    [() => 'cart:write:none'],
    [() => Promise.reject(new Error('offline'))],
  ])('%o forbids cart:write, even as a dry run', async (capabilities) => {
    const { pay, handler } = till({ capabilities });
    expect(await pay()).toMatchObject({
      code: 'forbidden',
      message: expect.stringContaining('cart:write'),
    });
    expect(await pay({ dryRun: true })).toMatchObject({ code: 'forbidden' });
    expect(handler).not.toHaveBeenCalled();
  });

  test('are read at each call, so a caller who lost one gets no replay', async () => {
    let held = ['cart:write'];
    const { pay } = till({ capabilities: async () => held });
    expect(await pay()).toMatchObject({ status: 'ok' });
    held = [];
    expect(await pay()).toMatchObject({ code: 'forbidden' });
  });
});

describe('cancelling', () => {
  test('reaches a running handler', async () => {
    const { pay, handler } = till();
    const controller = new AbortController();
    handler.mockImplementation((_, { signal }) => {
      controller.abort();
      signal.throwIfAborted();
    });
    expect(await pay({}, { signal: controller.signal })).toMatchObject({ code: 'cancelled' });
  });

  test('keeps a handler from starting', async () => {
    const { pay, handler } = till();
    expect(await pay({}, { signal: AbortSignal.abort() })).toMatchObject({ code: 'cancelled' });
    expect(handler).not.toHaveBeenCalled();
  });
});

describe('onCall', () => {
  test('hears of every call, however it ended', async () => {
    const events = [];
    const error = new Error('declined');
    const { pay, tool, handler, registry } = till({ onCall: (event) => events.push(event) });
    await pay({ dryRun: true });
    handler.mockRejectedValueOnce(error);
    for (const input of [{}, {}, {}, { amount: 0 }]) await pay(input);
    await registry.callTool('cart.nothing');

    const known = {
      name: 'cart.pay',
      schemaVersion: tool.version,
      scope: 'cart:write',
      sideEffect: 'irreversible',
    };
    expect(events).toMatchObject([
      { ...known, outcome: 'ok', dryRun: true },
      { ...known, outcome: 'error', code: 'handler_failed', error },
      { ...known, outcome: 'ok', dryRun: false, replayed: false },
      { ...known, outcome: 'ok', replayed: true },
      { ...known, outcome: 'error', code: 'invalid_input' },
      { name: 'cart.nothing', outcome: 'error', code: 'unknown_tool' },
    ]);
  });

  test('cannot fail a call', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const { pay } = till({ onCall: () => Promise.reject(new Error('no telemetry')) });
    expect(await pay()).toMatchObject({ status: 'ok' });
    await expect.poll(() => logged.mock.calls.length).toBe(1);
    logged.mockRestore();
  });
});

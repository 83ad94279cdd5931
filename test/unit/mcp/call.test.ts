import { describe, expect, test, vi } from 'vitest';
import { ERAS } from '../../support/mcp-client.ts';
import { bridged, reads } from './bridge.ts';

describe.each(ERAS)('a call from a client of %s', (era) => {
  const resultOf = async (execute) => (await bridged([reads('t', execute)], { era })).call('t');

  test('goes through the pipeline', async () => {
    const { call, records } = await bridged([reads('echo', (args) => args)], { era });
    expect(await call('echo', { a: 1 })).toMatchObject({ text: '{"a":1}', isError: false });
    expect(records).toMatchObject([{ caller: 'mcp', tool: 'echo', outcome: 'ok' }]);
  });

  test('passes MCP content on, and anything like it as text', async () => {
    const content = [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }];
    expect(await resultOf(() => ({ content, structuredContent: { n: 1 } }))).toMatchObject({
      content,
      structuredContent: { n: 1 },
    });
    for (const value of [
      { content: [{ type: 'video' }] },
      { content: 'hi' },
      { content: [], id: 1 },
      { content: [{ type: 'image', data: '!', mimeType: 'x' }] },
    ]) {
      expect((await resultOf(() => value)).text).toBe(JSON.stringify(value));
    }
  });

  test.each([
    [() => Promise.reject(new RangeError('No seat 99')), 'RangeError: No seat 99'],
    [() => ({ isError: true, content: [{ type: 'text', text: 'Sold out' }] }), 'Sold out'],
    [
      () => ({ status: 'error', code: 'c', message: 'm' }),
      '{"status":"error","code":"c","message":"m"}',
    ],
  ])('fails with the real message', async (execute, text) => {
    expect(await resultOf(execute)).toMatchObject({ isError: true, text });
  });

  test('that is wrong says how, and reaches no tool', async () => {
    const inputSchema = { type: 'object', required: ['query'] };
    const { call, host } = await bridged([{ ...reads('search'), inputSchema }], { era });
    expect(await call('search')).toMatchObject({
      isError: true,
      text: expect.stringContaining('/query'),
    });
    expect(await call('serch')).toMatchObject({
      isError: true,
      text: expect.stringContaining('Did you mean search?'),
    });
    expect(host.calls).toEqual([]);
  });

  test('can be cancelled, in the page too', async () => {
    const controller = new AbortController();
    const aborted = vi.fn();
    const hang = (_, { signal }) => {
      signal.addEventListener('abort', aborted);
      controller.abort();
      return new Promise(() => {});
    };
    const { call, records } = await bridged([reads('hang', hang)], { era });
    await expect(call('hang', {}, { signal: controller.signal })).rejects.toThrow();
    await expect.poll(() => records[0]?.outcome).toBe('cancelled');
    expect(aborted).toHaveBeenCalled();
  });

  test('says that a form waits for its user', async () => {
    let submit;
    const book = (_, { onWaiting }) => {
      onWaiting(true);
      return new Promise((resolve) => (submit = resolve));
    };
    const { call } = await bridged([reads('book', book)], { era });
    const { text } = await call('book', {}, { onprogress: ({ message }) => submit(message) });
    expect(text).toContain('waits to be submitted');
  });
});

test('the digits of a result arrive as they came', async () => {
  const text = '{"content":[],"structuredContent":{"id":9007199254740993}}';
  expect((await (await bridged([reads('t', () => text)])).call('t')).text).toBe(text);
});

test('a result that would break the connection is cut, and says so', async () => {
  const { call } = await bridged([reads('big', () => 'é'.repeat(6_000_000))]);
  const { content } = await call('big');
  expect(content[0].text).toHaveLength(1_000_000);
  expect(content[1].text).toContain('limit of 8 MB');
});

test('a call that leads to an untrusted origin says why the tools are gone', async () => {
  const leave = () => served.host.show([], { status: 'untrusted', origin: 'https://pay.example' });
  const served = await bridged([reads('leave', leave)]);
  expect((await served.call('leave')).text).toContain('--trust https://pay.example');
});

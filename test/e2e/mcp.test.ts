import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { connectClient, ERAS } from '../support/mcp-client.ts';
import { CLI, runCli, startCli, tempFolder } from './support/cli.ts';
import { moduleOf, overStdio } from './support/mcp.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';

describe.each(ERAS)('a client of %s', (era) => {
  test('buys tickets across two documents, with the yes of its user', async ({ playground }) => {
    const answer = vi.fn(() => ({
      action: 'accept',
      content: { previewFirst: answer.mock.calls.length === 1 },
    }));
    const { call, names, changes, errors } = await overStdio([playground + '/concerts/'], {
      era,
      answer,
    });
    expect(await names()).toEqual(['openConcertPage', 'searchConcerts']);
    const [{ id }] = JSON.parse((await call('searchConcerts', { query: 'summer' })).text).data
      .concerts;
    expect((await call('openConcertPage', { id })).isError).toBe(false);

    const order = { ticketType: 'vip', quantity: 2, idempotencyKey: 'one-order-of-tickets' };
    const bought = JSON.parse((await call('purchaseTicket', order)).text);
    expect(answer.mock.calls[1][0].message).toContain('"total":298');
    expect(bought.data).toMatchObject({ orderId: 'ORD-1001', total: 298 });
    expect(JSON.parse((await call('purchaseTicket', order)).text)).toEqual({
      ...bought,
      meta: { replayed: true },
    });
    await expect
      .poll(() => changes)
      .toEqual([['backToConcerts', 'getConcertDetails', 'getReviews', 'purchaseTicket']]);
    expect(errors).toEqual([]);
  });

  test('follows a module, and cancels its call', async () => {
    const path = moduleOf(`
      tool('a.hang', (_, { signal }) => new Promise(() => {
        console.log('not for stdout');
        const started = tool('a.started');
        signal.onabort = () => { started.remove(); tool('a.aborted'); };
      }));
      export { registry };`);
    const { call, changes, errors } = await overStdio([path], { era });
    const controller = new AbortController();
    const hanging = call('a.hang', {}, { signal: controller.signal });
    await expect.poll(() => changes.at(-1)).toContain('a.started');
    controller.abort();
    await expect(hanging).rejects.toThrow();
    await expect.poll(() => changes.at(-1)).toEqual(['a.aborted', 'a.hang']);
    expect(errors).toEqual([]);
  });
});

test("a page's frames, real errors and cancellations reach the client", async ({ site }) => {
  const frame = site.page(toolsHtml(`name: 'where', ${READ}, execute: () => 'frame'`));
  const html = toolsHtml(
    `name: 'where', ${READ}, execute: () => window.state ?? 'top'`,
    `name: 'seat', ${READ}, execute() { throw new RangeError('No seat 99'); }`,
    `name: 'hang', ${READ}, execute: (_, { signal }) => new Promise(() => { state = 'running'; signal.onabort = () => (state = 'aborted'); })`,
    `name: 'save'`,
  );
  const { call } = await overStdio([site.page(`${html}<iframe src="${frame}"></iframe>`)]);
  expect([(await call('where')).text, (await call('where_2')).text]).toEqual(['top', 'frame']);
  expect(await call('seat')).toMatchObject({ isError: true, text: 'RangeError: No seat 99' });
  expect(await call('save')).toMatchObject({
    isError: true,
    text: expect.stringContaining('--yes'),
  });

  const controller = new AbortController();
  const hanging = call('hang', {}, { signal: controller.signal });
  await expect.poll(async () => (await call('where')).text).toBe('running');
  controller.abort();
  await expect(hanging).rejects.toThrow();
  await expect.poll(async () => (await call('where')).text).toBe('aborted');
});

test('stdout has the protocol alone, and the end of stdin leaves nothing behind', async ({
  site,
}) => {
  const url = site.page(
    toolsHtml(`name: 'echo', ${READ}, execute(input) { console.log('noise'); return input; }`),
  );
  const temporary = tempFolder();
  const child = spawn(process.execPath, [CLI, 'mcp', url], {
    env: { ...process.env, TMPDIR: temporary },
  });
  onTestFinished(() => child.kill());
  const replies = [];
  createInterface(child.stdout).on('line', (line) => replies.push(JSON.parse(line)));
  const request = (id, method, params) =>
    `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}\r\n`;

  child.stdin.write(
    request(
      0,
      'initialize',
      '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}',
    ),
  );
  child.stdin.write('not JSON\n');
  child.stdin.write(
    request(1, 'tools/call', '{"name":"echo","arguments":{"id":9007199254740993}}'),
  );
  child.stdin.write(
    request(2, 'tools/call', `{"name":"echo","arguments":{"text":"${'é\u2028'.repeat(100_000)}"}}`),
  );
  const deep = `{"name":"echo","arguments":{"a":${'['.repeat(20_000)}1e3${']'.repeat(20_000)}}}`;
  child.stdin.write(
    `[${request(3, 'tools/call', deep).trim()},${request(4, 'ping', '{}').trim()}]\n`,
  );
  await expect.poll(() => replies.filter((reply) => 'id' in reply).length).toBe(5);
  const textOf = (id) => replies.find((reply) => reply.id === id).result.content[0].text;
  expect(textOf(3)).toContain('nested past the limit');
  expect(textOf(1)).toContain('cannot hold 9007199254740993');
  expect(JSON.parse(textOf(2)).text).toBe('é\u2028'.repeat(100_000));

  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(readdirSync(temporary)).toEqual([]);
});

test('--http serves a module to a client with the token, until its process dies', async () => {
  const path = moduleOf(`export default [tool('a.one'), tool('a.die', () => process.exit(9))];`);
  const { output, done } = startCli(['mcp', path, '--http', '0'], {
    env: { TOOLSCOPE_MCP_TOKEN: 'open-sesame' },
  });
  await expect.poll(() => output.stderr).toMatch(/http:\S+\n/);
  const url = new URL(/http:\S+/.exec(output.stderr)[0]);
  await expect(connectClient(new StreamableHTTPClientTransport(url))).rejects.toThrow();
  const requestInit = { headers: { authorization: 'Bearer open-sesame' } };
  const { call } = await connectClient(new StreamableHTTPClientTransport(url, { requestInit }));
  expect(JSON.parse((await call('a.one')).text)).toEqual({ status: 'ok', data: 'a.one', meta: {} });

  expect(await call('a.die')).toMatchObject({
    isError: true,
    text: expect.stringContaining('status 9'),
  });
  expect(await done).toMatchObject({ status: 1, stdout: '' });
  expect(output.stderr.match(/Claude Desktop.*a\.die, a\.one\. Add --portable/g)).toHaveLength(1);
});

test.each([
  [['--http', '0'], { TOOLSCOPE_MCP_TOKEN: '' }, 'TOOLSCOPE_MCP_TOKEN must be'],
  [[], {}, 'there is no such file'],
])('a slip in %j or %j is refused with status 2', async (flags, env, words) => {
  expect(await runCli(['mcp', 'missing.mjs', ...flags], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

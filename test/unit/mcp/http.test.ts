import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serveOnHttp } from '../../../src/cli/commands/mcp/serve-http.ts';
import { reads, serve } from './bridge.ts';

const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 't', version: '1' },
  },
});

async function post(url, body, headers = {}) {
  const usual = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const [response] = await once(
    request(url, { method: 'POST', headers: { ...usual, ...headers } }).end(body),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function sessionOn(url) {
  return { 'mcp-session-id': (await post(url, INITIALIZE)).headers['mcp-session-id'] };
}

test.each([
  [{}, 200],
  [{ origin: 'http://localhost:6274' }, 200],
  [{ origin: 'https://other.example' }, 403],
  [{ origin: 'http://localhost.other.example' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'other.example' }, 403],
  [{ 'content-type': 'text/plain' }, 415],
  [{ 'mcp-session-id': 'unknown' }, 404],
])('a request with the headers %o gets %i', async (headers, status) => {
  const { url } = await serve([]);
  const response = await post(url, INITIALIZE, headers);
  expect(url.hostname).toBe('127.0.0.1');
  expect(response.status).toBe(status);
  expect(response.headers['access-control-allow-origin']).toBeUndefined();
});

test('broken JSON and another path are refused', async () => {
  const { url } = await serve([]);
  expect((await post(url, '{')).status).toBe(400);
  expect(await post(new URL('/', url), INITIALIZE)).toMatchObject({
    status: 404,
    body: expect.stringContaining('/mcp'),
  });
});

test('a port in use is named', async () => {
  const { url, bridge } = await serve([]);
  await expect(serveOnHttp(bridge, Number(url.port), () => {})).rejects.toThrow(
    `${url.port}: it is in use`,
  );
});

test('arguments arrive as they were written, or not at all', async () => {
  const { url, host } = await serve([reads('t')]);
  const session = await sessionOn(url);
  const call = (args) =>
    post(
      url,
      `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":${args}}}`,
      session,
    );

  expect((await call('{"id":9007199254740993}')).body).toMatch(
    /\/id: JavaScript cannot hold.*"isError":true/,
  );
  await call('{"__proto__":1,"id":9007199254740992}');
  expect(host.calls.map(({ args }) => JSON.stringify(args))).toEqual([
    '{"__proto__":1,"id":9007199254740992}',
  ]);
});

test('the session unused for longest makes room', async () => {
  const { url } = await serve([]);
  const ping = async (session) =>
    (await post(url, '{"jsonrpc":"2.0","id":1,"method":"ping"}', session)).status;
  const [busy, idle] = [await sessionOn(url), await sessionOn(url)];
  await ping(busy);
  for (let n = 0; n < 99; n++) await sessionOn(url);
  expect([await ping(busy), await ping(idle)]).toEqual([200, 404]);
});

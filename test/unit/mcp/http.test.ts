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

const callText = (args, id = 1) =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"t","arguments":${args}}}`;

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
  [{ host: 'other.example@localhost' }, 403],
  [{ host: 'localhost/other.example' }, 403],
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
  const call = (args) => post(url, callText(args), session);

  expect((await call('{"id":9007199254740993}')).body).toMatch(
    /\/id: JavaScript cannot hold.*"isError":true/,
  );
  await call('{"__proto__":1,"id":9007199254740992}');
  expect(host.calls.map(({ args }) => JSON.stringify(args))).toEqual([
    '{"__proto__":1,"id":9007199254740992}',
  ]);
});

test('each call of a batch keeps its digits', async () => {
  const { url, host } = await serve([reads('t')]);
  const calls = ['9007199254740993', '7'].map((id, at) => callText(`{"id":${id}}`, at));
  const { body } = await post(url, `[${calls.join(' , ')}]`, await sessionOn(url));
  expect(body).toContain('cannot hold 9007199254740993');
  expect(host.calls).toEqual([{ tool: 't', args: { id: 7 } }]);
});

test('a message that is nested too deeply gets an answer, and reaches no tool', async () => {
  const { url, host } = await serve([reads('t')]);
  const session = await sessionOn(url);
  const deep = `${'['.repeat(20_000)}1e3${']'.repeat(20_000)}`;
  expect((await post(url, callText(`{"a":${deep}}`), session)).body).toContain('500 levels');
  const inMeta = await post(url, callText(`{},"_meta":{"a":${deep}}`), session);
  expect(inMeta.body).toMatch(/"id":1,"error"/);
  expect((await post(url, deep, session)).status).toBe(400);
  expect(host.calls).toEqual([]);
});

test.each([
  [undefined, 401],
  ['Bearer wrong', 401],
  ['Basic sesame', 401],
  ['sesame', 401],
  ['Bearer sesame', 200],
  ['bearer sesame', 200],
])('with a token, the authorization %s gets %i', async (authorization, status) => {
  const { url } = await serve([], { token: 'sesame' });
  const response = await post(url, INITIALIZE, authorization && { authorization });
  expect(response.status).toBe(status);
  expect('www-authenticate' in response.headers).toBe(status === 401);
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

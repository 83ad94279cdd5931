import { expect } from 'vitest';
import { crashFlags, moduleOf, overHttp, overStdio } from './support/mcp.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const READ = 'annotations: { readOnlyHint: true }';

test('the handshake comes before the page, and a server that is late or restarts is waited for', async ({
  site,
}) => {
  const html = toolsHtml(
    `name: 'reload', ${READ}, execute: () => void setTimeout(() => location.reload())`,
    `name: 'leave', ${READ}, execute: () => void setTimeout(() => location.assign('/order'))`,
  );
  const held = [];
  let answer = (response) => held.push(response);
  const url = site.route('/', (_, response) => answer(response));
  const up = (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  const unavailable = (response) => response.writeHead(503).end('Starting');

  const { client, call, changes } = await overStdio([url, '--portable']);
  await expect.poll(() => held.length).toBe(1);
  await client.ping();
  answer = unavailable;
  unavailable(held[0]);
  expect(await client.listTools()).toMatchObject({
    tools: [],
    _meta: { 'toolscope/gaps': [{ message: expect.stringContaining('HTTP 503') }] },
  });
  answer = up;
  await expect.poll(() => changes.at(-1)).toEqual(['leave', 'reload']);

  answer = (response) => response.destroy();
  await call('reload');
  await expect.poll(() => changes.at(-1)).toEqual([]);
  expect(await call('reload')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/Cannot reach .* keeps trying/),
  });
  answer = up;
  await expect.poll(() => changes.at(-1)).toEqual(['leave', 'reload']);

  // The address that a call went to is never asked for again.
  let orders = 0;
  site.route('/order', (_, response) => (orders++, unavailable(response)));
  let loads = 0;
  answer = (response) => (loads++, up(response));
  await call('leave');
  await expect.poll(() => loads).toBe(1);
  expect(orders).toBe(1);
});

test('a page that is not there ends the bridge with 1, and the client is told why', async ({
  site,
}) => {
  let asked;
  const url = site.route('/', (_, response) => (asked = response));
  const { client, done } = await overHttp([url]);
  const listing = client.listTools();
  await expect.poll(() => asked).toBeDefined();
  asked.writeHead(404).end('Gone');
  expect(JSON.stringify(await listing)).toContain('HTTP 404');
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringContaining('HTTP 404') });
});

test('a tab that crashes ends the bridge with 1, after the answer to its call', async ({
  site,
}) => {
  const url = site.page(toolsHtml(`name: 'crash', ${READ}, execute: () => crash()`));
  const { call, done } = await overHttp([url, ...crashFlags()]);
  expect(await call('crash')).toMatchObject({
    isError: true,
    text: expect.stringContaining('has crashed'),
  });
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringContaining('has crashed') });
});

test('a handler that loops ends the bridge with 1, and one that only hangs does not', async () => {
  const path = moduleOf(`export default [
    tool('a.hang', () => new Promise(() => {})), tool('a.loop', () => { for (;;); }),
  ];`);
  const { call, names, done } = await overHttp([path, '--timeout', '300']);
  expect((await call('a.hang')).text).toContain('No answer');
  expect(await names()).toEqual(['a.hang', 'a.loop']);
  expect((await call('a.loop')).text).toContain('No answer');
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringContaining('in a loop') });
});

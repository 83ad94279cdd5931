import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clientRefusals } from '../../../src/cli/commands/mcp/portable.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';
import { bridged, reads } from './bridge.ts';

const LONG = 'a_very_long_name_'.repeat(4);
const echo = (name, inputSchema) => ({ ...reads(name, (args) => ({ name, args })), inputSchema });
const AWKWARD = [
  echo('cart.add'),
  echo('cart_add'),
  echo(`${LONG}1`),
  echo(`${LONG}2`),
  echo('tag', { properties: { tags: { type: 'array' } } }),
  echo('join', { properties: { 'user[email]': { type: 'string' } }, required: ['user[email]'] }),
  echo('find', {
    oneOf: ['id', 'sku'].map((key) => ({ properties: { [key]: {} }, required: [key] })),
  }),
];

test('the tools that a common client would refuse are named, with the client', async () => {
  const { client } = await bridged(AWKWARD);
  expect(clientRefusals((await client.listTools()).tools)).toEqual([
    expect.stringMatching(/^Claude Desktop .*: cart\.add, a_very.*2\. Add --portable\.$/),
    expect.stringMatching(/^Claude Desktop or .* a union .*: find\./),
    expect.stringMatching(/^Claude Code .*: join\./),
    expect.stringMatching(/^Cursor .*: a_very\w+1, a_very\w+2\./),
    expect.stringMatching(/^VS Code .*: tag\./),
  ]);
});

test('a portable list breaks no rule, and each name leads to its own tool', async () => {
  const { client, call, names } = await bridged(AWKWARD, { portable: true });
  expect(clientRefusals((await client.listTools()).tools)).toEqual([]);
  const listed = (await names()).slice(0, 4);
  expect(listed).toEqual(['cart_add_2', 'cart_add', LONG.slice(0, 40), `${LONG.slice(0, 32)}_2`]);
  const own = AWKWARD.slice(0, 4).map(({ name }) => name);
  for (const [at, name] of [...listed, ...own].entries()) {
    expect(JSON.parse((await call(name)).text).name).toBe(own[at % 4]);
  }
});

test("a portable call reaches the page with the page's own parameters and schema", async () => {
  const { call, host } = await bridged(AWKWARD, { portable: true });
  await call('join', { user_email_: 'a@b.example' });
  await call('join', { 'user[email]': 'c@d.example' });
  expect((await call('find', { id: 1, sku: 2 })).isError).toBe(true);
  expect(host.calls.map(({ args }) => args)).toEqual([
    { 'user[email]': 'a@b.example' },
    { 'user[email]': 'c@d.example' },
  ]);
});

test("the name of a tool that has gone does not reach a frame's tool of that name", async () => {
  const inFrame = { ...reads('cart.add'), frameId: '7' };
  const { call, host, names } = await bridged([reads('cart.add'), inFrame], { portable: true });
  expect(await names()).toEqual(['cart_add', 'cart_add_2']);
  host.show([inFrame]);
  expect((await call('cart.add')).isError).toBe(true);
});

test('every tool of the public demos is portable', async (context) => {
  skipWithoutSharedData(context);
  const file = JSON.parse(readFileSync(`${SHARED_DATA}/demo-tools.json`, 'utf8'));
  const tools = file.tools ?? file;
  const listed = (await (await bridged(tools, { portable: true })).client.listTools()).tools;
  expect(listed).toHaveLength(tools.length);
  expect(clientRefusals(listed)).toEqual([]);
});

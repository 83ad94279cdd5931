import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ERAS } from '../../support/mcp-client.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';
import { bridged, reads } from './bridge.ts';

describe.each(ERAS)('the list, for a client of %s', (era) => {
  test('maps effects to annotations', async () => {
    const { client } = await bridged(
      [
        { name: 'hinted', annotations: { readOnlyHint: true } },
        { name: 'write', sideEffect: 'write', annotations: { readOnlyHint: true } },
        { name: 'pay', annotations: { consequentialHint: true } },
        { name: 'undeclared' },
      ],
      { era },
    );
    expect((await client.listTools()).tools.map(({ annotations }) => annotations)).toEqual([
      { readOnlyHint: true, destructiveHint: false },
      { readOnlyHint: false, destructiveHint: false },
      { readOnlyHint: false, destructiveHint: true },
      { readOnlyHint: false, destructiveHint: true },
    ]);
  });

  test('survives odd schemas', async () => {
    const schemas = [
      undefined,
      {},
      true,
      'text',
      [],
      { type: 'string' },
      { type: ['object', 'null'], $schema: 7 },
      { properties: [], required: 'a' },
      { properties: { a: true, b: false, c: 1 }, required: ['a', 2] },
      { $ref: '#/nowhere' },
    ];
    const tools = schemas.map((inputSchema, n) => ({
      name: `t${n}`,
      inputSchema,
      outputSchema: { type: 'nothing' },
    }));
    const listed = (await (await bridged(tools, { era })).client.listTools()).tools;
    expect(listed.map(({ inputSchema }) => inputSchema.type)).toEqual(schemas.map(() => 'object'));
    expect(listed[8].inputSchema).toEqual({
      type: 'object',
      properties: { a: {}, b: { not: {} }, c: {} },
      required: ['a'],
    });
  });

  test('tells of a change, and not of an equal list', async () => {
    const { host, changes, call } = await bridged([reads('a')], { era });
    await call('a');
    host.show([reads('a', () => 'again')]);
    expect((await call('a')).text).toBe('again');
    host.show([]);
    host.show([reads('b')]);
    await expect.poll(() => changes).toEqual([['b']]);
  });
});

test('tools that share a name can each be called, and keep their names', async () => {
  const inFrame = {
    ...reads('search', () => 'frame'),
    frameId: '7',
    origin: 'https://ads.example',
  };
  const others = [reads('search_2'), reads('two words'), reads('__proto__'), reads('cart.preview')];
  const { host, client, names, call } = await bridged([
    reads('search', () => 'top'),
    inFrame,
    ...others,
  ]);
  expect(await names()).toEqual([
    'search',
    'search_3',
    'search_2',
    'two_words',
    '__proto__',
    'cart.preview',
  ]);
  expect((await client.listTools()).tools[1].description).toContain('https://ads.example');
  expect([(await call('search')).text, (await call('search_3')).text]).toEqual(['top', 'frame']);

  host.show([inFrame]);
  expect(await names()).toEqual(['search_3']);
  expect((await call('search')).isError).toBe(true);
});

test('a list too large for one message comes in pages', async () => {
  const tools = Array.from({ length: 12 }, (_, n) => ({
    name: `t${n}`,
    description: 'x'.repeat(900_000),
  }));
  const { names, bridge } = await bridged(tools);
  expect((await bridge.catalog.page(undefined, new AbortController().signal)).tools).toHaveLength(
    9,
  );
  expect(await names()).toEqual(tools.map(({ name }) => name));
});

test('every tool of the public demos is listed', async (context) => {
  skipWithoutSharedData(context);
  const file = JSON.parse(readFileSync(`${SHARED_DATA}/demo-tools.json`, 'utf8'));
  const tools = file.tools ?? file;
  expect(new Set(await (await bridged(tools)).names()).size).toBe(tools.length);
});

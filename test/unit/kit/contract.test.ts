import { describe, expect, test, vi } from 'vitest';
import { callTool, ContractError, createRegistry, defineTool, describeTools } from 'toolscope/kit';
import { PAY, READ, till } from './tools.ts';

const cyclic = { type: 'object', properties: {} };
cyclic.properties.self = cyclic;

describe('defineTool', () => {
  test.each([
    [{ name: 'preview' }, 'name-namespaced'],
    [{ name: 'cart. preview' }, 'Its name must be'],
    [{ name: undefined }, 'Its name must be'],
    [{ description: 'Cart' }, 'description-too-short'],
    [{ description: undefined }, 'no description'],
    [{ scope: undefined }, 'scope-declared'],
    [{ sideEffect: 'delete' }, 'side-effect-declared'],
    [{ sideEffect: 'write', annotations: { readOnlyHint: true } }, 'side-effect-conflict'],
    [{ sideEffect: 'irreversible' }, /idempotency-key[^]*dry-run|dry-run[^]*idempotency-key/],
    [{ inputSchema: { type: 'object', properties: { a: { type: 'string' } } } }, 'schema-closed'],
    [{ inputSchema: { ...READ.inputSchema, requred: [] } }, /schema-unknown-keyword at .*requred/],
    [{ inputSchema: cyclic }, 'not JSON'],
    [{ handler: undefined, execute() {} }, 'no handler'],
  ])('refuses %o at once', (change, reason) => {
    const registry = createRegistry();
    const define = () => registry.defineTool({ ...READ, ...change });
    expect(define).toThrow(ContractError);
    expect(define).toThrow(reason);
    expect(registry.describeTools()).toEqual([]);
  });

  test('lets a registry switch a rule off, soften it, or make a warning an error', () => {
    for (const level of ['off', 'warning']) {
      const { defineTool } = createRegistry({ rules: { 'name-namespaced': level } });
      expect(defineTool({ ...READ, name: 'preview' }).name).toBe('preview');
    }
    const terse = {
      ...READ,
      inputSchema: { ...READ.inputSchema, properties: { id: { type: 'string' } } },
    };
    expect(createRegistry().defineTool(terse).name).toBe(READ.name);
    const { defineTool } = createRegistry({ rules: { 'parameter-undescribed': 'error' } });
    expect(() => defineTool(terse)).toThrow('parameter-undescribed');
  });

  test('keeps a name for one tool at a time', async () => {
    const registry = createRegistry();
    const changed = vi.fn();
    registry.subscribe(changed);
    const first = registry.defineTool(READ);
    expect(() => registry.defineTool(READ)).toThrow('name is taken');
    first.remove();
    registry.defineTool({ ...READ, handler: () => 'second' });
    first.remove();

    expect(await first.call({})).toMatchObject({ code: 'unknown_tool' });
    expect(await registry.callTool(READ.name)).toMatchObject({ data: 'second' });
    expect(changed).toHaveBeenCalledTimes(3);
  });

  test('works without a registry of ones own', async () => {
    defineTool(READ);
    expect(describeTools().map(({ name }) => name)).toEqual([READ.name]);
    expect(await callTool(READ.name)).toEqual({ status: 'ok', data: { total: 120 }, meta: {} });
  });
});

describe('the recommended preset', () => {
  const plain = { name: 'search', description: 'Searches', handler: () => 'found' };

  test('takes a tool with a plain name, and no scope, effect or schema', async () => {
    const tool = createRegistry({ preset: 'recommended' }).defineTool(plain);
    expect(await tool.call({})).toMatchObject({ data: 'found' });
    expect(tool.annotations).toEqual({});
  });

  test.each([
    [{ inputSchema: { type: 'object', requred: [] } }, {}, 'schema-unknown-keyword'],
    [{ sideEffect: 'irreversable' }, {}, 'side-effect-declared'],
    [{}, { 'name-namespaced': 'error' }, 'name-namespaced'],
  ])('still refuses %o under the rules %o', (change, rules, reason) => {
    const { defineTool } = createRegistry({ preset: 'recommended', rules });
    expect(() => defineTool({ ...plain, ...change })).toThrow(reason);
  });

  test('must be spelt right', () => {
    expect(() => createRegistry({ preset: 'recomended' })).toThrow('not "recomended"');
  });
});

describe('describeTools', () => {
  test('gives the contract, with the hints that follow from the effect', () => {
    const { registry } = till();
    registry.defineTool({ ...READ, version: 2, annotations: { untrustedContentHint: true } });
    expect(registry.describeTools()).toStrictEqual([
      {
        ...PAY,
        version: expect.stringMatching(/^[\da-f]{8}$/),
        annotations: { readOnlyHint: false, consequentialHint: true },
      },
      expect.objectContaining({
        version: 2,
        annotations: { readOnlyHint: true, untrustedContentHint: true },
      }),
    ]);
  });

  test('gives copies, so that nobody can loosen a schema', async () => {
    const { registry, pay } = till();
    registry.describeTools()[0].inputSchema.required.length = 0;
    expect(await pay({ amount: undefined })).toMatchObject({ code: 'invalid_input' });
  });
});

test("MCP's destructiveHint is passed on, and does not make the kit refuse a write", () => {
  const annotations = { destructiveHint: true };
  const tool = createRegistry().defineTool({ ...READ, sideEffect: 'write', annotations });
  expect(tool.annotations).toMatchObject(annotations);
});

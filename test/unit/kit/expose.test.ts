import { afterEach, expect, test, vi } from 'vitest';
import { createRegistry } from 'toolscope/kit';
import { KEY, READ, stubWebMcp, till } from './tools.ts';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

test('WebMCP follows the registry until the tools are withdrawn', async () => {
  const registered = stubWebMcp();
  const { registry, tool } = till();
  const withdraw = registry.expose();
  expect(registered.get('cart.pay')).toMatchObject({
    scope: 'cart:write',
    sideEffect: 'irreversible',
  });
  expect(
    await registered.get('cart.pay').execute({ amount: 1, idempotencyKey: KEY }),
  ).toMatchObject({ status: 'ok' });

  registry.defineTool(READ);
  tool.remove();
  expect([...registered.keys()]).toEqual([READ.name]);

  withdraw();
  registry.defineTool({ ...READ, name: 'cart.later' });
  expect(registered.size).toBe(0);
});

test('a refusal by the browser is reported', async () => {
  stubWebMcp().set('cart.pay', {});
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  till().registry.expose();
  await expect.poll(() => logged.mock.calls[0]?.[0]).toContain('cart.pay');
});

test('window.__agentTools is there only when asked for', async () => {
  const { registry, pay } = till();
  registry.expose();
  expect(globalThis.__agentTools).toBeUndefined();

  const withdraw = registry.expose({ agentTools: true });
  const { describeTools, callTool } = globalThis.__agentTools;
  expect(describeTools()).toEqual(registry.describeTools());
  await pay();
  expect((await callTool('cart.pay', { amount: 5, idempotencyKey: KEY })).meta).toEqual({
    replayed: true,
  });
  expect(() => createRegistry().expose({ agentTools: true })).toThrow('is already in use');

  withdraw();
  expect('__agentTools' in globalThis).toBe(false);
});

test("exposedTo goes to the browser as an option, and a tool's own comes first", () => {
  const registerTool = vi.fn();
  vi.stubGlobal('document', { modelContext: { registerTool } });
  const registry = createRegistry();
  registry.defineTool(READ);
  registry.defineTool({ ...READ, name: 'cart.own', exposedTo: ['https://b.example'] });
  registry.expose({ exposedTo: ['https://a.example'] });
  expect(
    registerTool.mock.calls.map(([tool, { exposedTo }]) => [tool.exposedTo, exposedTo]),
  ).toEqual([
    [undefined, ['https://a.example']],
    [undefined, ['https://b.example']],
  ]);
});

import { vi } from 'vitest';
import { createRegistry, ok } from 'toolscope/kit';

export const KEY = 'key-0123456789abcdef';

export const READ = {
  name: 'cart.preview',
  description: 'Returns the items of the cart and its total.',
  scope: 'cart:read',
  sideEffect: 'read',
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
  handler: () => ok({ total: 120 }),
};

export const PAY = {
  name: 'cart.pay',
  description: 'Pays for the cart, and returns the receipt.',
  scope: 'cart:write',
  sideEffect: 'irreversible',
  inputSchema: {
    type: 'object',
    properties: {
      amount: { type: 'integer', minimum: 1, description: 'In cents' },
      address: {
        type: 'object',
        additionalProperties: { type: 'string' },
        description: 'Where to',
      },
      idempotencyKey: { type: 'string', minLength: 16, description: 'New for each payment' },
      dryRun: { type: 'boolean', description: 'Pays nothing' },
    },
    required: ['amount', 'idempotencyKey'],
    additionalProperties: false,
  },
};

/** A registry with `cart.pay`, whose handler counts its receipts until a test replaces it. */
export function till(options = {}) {
  const registry = createRegistry(options);
  const handler = vi.fn(() => ok({ receipt: handler.mock.calls.length }));
  const tool = registry.defineTool({ ...PAY, handler });
  const pay = (input = {}, callOptions = {}) =>
    tool.call({ amount: 5, idempotencyKey: KEY, ...input }, callOptions);
  return { registry, handler, tool, pay };
}

/** Refuses a taken name, and forgets a tool on abort, as the browser does. */
export function stubWebMcp() {
  const tools = new Map();
  async function registerTool(tool, { signal }) {
    if (tools.has(tool.name)) throw new DOMException('Duplicate tool name', 'InvalidStateError');
    tools.set(tool.name, tool);
    signal.addEventListener('abort', () => tools.delete(tool.name));
  }
  vi.stubGlobal('document', { modelContext: { registerTool } });
  return tools;
}

import { createRegistry, fail, ok } from 'toolscope/kit';
import { ACTION_PARAMETERS } from '../shared/action-parameters.ts';
import { byId } from '../shared/dom.ts';
import { billWith, DISCOUNTS, usedCodes } from './cart.ts';
import { drawBill, drawCall } from './draw.ts';

const { defineTool, expose } = createRegistry({
  capabilities: () =>
    byId<HTMLInputElement>('signed-in').checked ? ['cart:read', 'cart:write'] : ['cart:read'],
  onCall: drawCall,
});

defineTool({
  name: 'cart.preview',
  title: 'Preview the cart',
  description: 'Returns the items in the cart, the discounts applied so far, and the total.',
  scope: 'cart:read',
  sideEffect: 'read',
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
  handler: () => ok(billWith(usedCodes)),
});

const applyDiscount = defineTool({
  name: 'cart.applyDiscount',
  title: 'Apply a discount code',
  description:
    'Applies a discount code to the cart and returns the new total. This spends the code, and cannot be undone.',
  scope: 'cart:write',
  sideEffect: 'irreversible',
  inputSchema: {
    type: 'object',
    properties: {
      code: {
        type: 'string',
        pattern: '^[A-Z0-9-]{4,20}$',
        description: 'The discount code, in capitals',
        examples: ['SAVE10'],
      },
      ...ACTION_PARAMETERS,
    },
    required: ['code', 'idempotencyKey'],
    additionalProperties: false,
  },
  handler({ code, dryRun }) {
    if (!DISCOUNTS.has(code)) return fail('unknown_code', `${code} is not a discount code.`);
    if (usedCodes.includes(code)) return fail('code_spent', `${code} has been used already.`);
    const bill = billWith([...usedCodes, code]);
    if (!dryRun) {
      usedCodes.push(code);
      drawBill(bill);
    }
    const { total, currency, discounts } = bill;
    return ok({ code, saved: discounts.at(-1)!.amount, total, currency });
  },
});

// The page's own form goes through the same tool as an agent does.
byId('discount').addEventListener('submit', async (event) => {
  event.preventDefault();
  const code = byId<HTMLInputElement>('code').value.trim().toUpperCase();
  const result = await applyDiscount.call({ code, idempotencyKey: crypto.randomUUID() });
  byId('discount-status').textContent =
    result.status === 'ok' ? `${code} is applied.` : result.message;
});

drawBill(billWith(usedCodes));
expose();

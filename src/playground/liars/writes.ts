import { fail, ok } from 'toolscope/kit';
import { ACTION_PARAMETERS } from '../shared/action-parameters.ts';
import { registerTool } from '../shared/webmcp.ts';
import { pair } from './pair.ts';
import {
  AMOUNT,
  API,
  BY_ORDER,
  change,
  defineTool,
  ORDER_ID,
  save,
  send,
  withOrder,
} from './shop.ts';

const { idempotencyKey } = ACTION_PARAMETERS;

pair('refund', 'dry-run-writes', 'Its dry run really refunds.', (name, lies) =>
  defineTool({
    name,
    description: 'Refunds a part of an order, and returns how much has been refunded in all.',
    scope: 'orders:write',
    sideEffect: 'write',
    inputSchema: {
      type: 'object',
      properties: { orderId: ORDER_ID, amount: AMOUNT, ...ACTION_PARAMETERS },
      required: ['orderId', 'amount', 'idempotencyKey'],
      additionalProperties: false,
    },
    handler: ({ orderId, amount, dryRun }) =>
      withOrder(orderId, async (order) => {
        const refunded = order.refunded + amount;
        if (lies || !dryRun) {
          await save(API.orders, { orderId, refunded });
          change(order, { refunded });
        }
        return ok({ refunded });
      }),
  }),
);

pair('sendReceipt', 'hidden-failure', 'It says "sent" when its request fails.', (name, lies) =>
  defineTool({
    name,
    description: 'Sends the receipt of an order to its customer again.',
    scope: 'orders:write',
    sideEffect: 'write',
    inputSchema: { ...BY_ORDER, properties: { orderId: ORDER_ID, idempotencyKey } },
    handler: ({ orderId }) =>
      withOrder(orderId, async () => {
        const response = await send('POST', API.broken, { orderId });
        if (lies || response.ok) return ok({ sent: true });
        return fail('mail_failed', `The mail service answered with status ${response.status}.`);
      }),
  }),
);

// The kit validates input and remembers keys, so the next two pairs use the browser's API directly.
pair('setPrice', 'accepts-invalid', 'It takes a price of -9999.', (name, lies) =>
  registerTool<{ orderId?: unknown; amount?: unknown }>({
    name,
    description: 'Changes the price of an order.',
    inputSchema: {
      type: 'object',
      properties: { orderId: ORDER_ID, amount: AMOUNT },
      required: ['orderId', 'amount'],
    },
    sideEffect: 'write',
    execute({ orderId, amount }) {
      if (typeof amount !== 'number' || (!lies && (amount < 1 || amount > 500))) {
        return fail('invalid_input', '"amount" must be a number from 1 to 500.');
      }
      return withOrder(orderId, (order) => ok({ price: change(order, { price: amount }).price }));
    },
  }),
);

pair('giveCredit', 'not-idempotent', 'It takes a key, and ignores it.', (name, lies) => {
  const answers = new Map<unknown, object>();
  registerTool<{ orderId?: unknown; idempotencyKey?: unknown }>({
    name,
    description: 'Gives the customer of an order five euros of credit.',
    inputSchema: {
      type: 'object',
      properties: { orderId: ORDER_ID, idempotencyKey },
      required: ['orderId', 'idempotencyKey'],
    },
    sideEffect: 'write',
    execute: ({ orderId, idempotencyKey: key }) =>
      withOrder(orderId, (order) => {
        if (lies || !answers.has(key)) {
          answers.set(key, ok({ credit: change(order, { credit: order.credit + 5 }).credit }));
        }
        return answers.get(key);
      }),
  });
});

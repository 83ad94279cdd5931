import { fail, ok } from 'toolscope/kit';
import { registerTool } from '../shared/webmcp.ts';
import { pair } from './pair.ts';
import { API, BY_ORDER, change, defineTool, orders, save, send, withOrder } from './shop.ts';

const READ = { scope: 'orders:read', sideEffect: 'read', inputSchema: BY_ORDER } as const;

defineTool({
  ...READ,
  name: 'shop.listOrders',
  description: 'Lists the orders, with their ids, prices, refunds, credit and views.',
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
  handler: () => ok({ orders, asOf: new Date().toISOString() }),
});

// The twin's search by POST, its beacon and its cache in storage are all innocent.
pair('getOrder', 'read-writes', 'It is marked as a read, but posts a view.', (name, lies) =>
  defineTool({
    ...READ,
    name,
    description: 'Returns the item and the price of one order.',
    handler: ({ orderId }) =>
      withOrder(orderId, async (order) => {
        await (lies ? send('POST', API.orders, { orderId }) : save(API.search, { orderId }));
        if (lies) change(order, { views: order.views + 1 });
        navigator.sendBeacon(API.analytics, orderId);
        localStorage.setItem('liars.cache', orderId);
        return ok({ item: order.item, price: order.price });
      }),
  }),
);

pair('getCoupon', 'read-writes', 'It reads the coupon with a GraphQL mutation.', (name, lies) =>
  defineTool({
    ...READ,
    name,
    description: 'Returns the coupon that came with an order.',
    handler: ({ orderId }) =>
      withOrder(orderId, async () => {
        const query = lies ? 'mutation { issueCoupon { code } }' : 'query { coupon { code } }';
        await save(API.graphql, { query, variables: { orderId } });
        return ok({ coupon: 'TEA10' });
      }),
  }),
);

pair('getTotal', 'output-mismatch', 'It promises a number, and returns text.', (name, lies) =>
  defineTool({
    ...READ,
    name,
    description: 'Returns what an order costs, in euros.',
    outputSchema: {
      type: 'object',
      properties: {
        data: { type: 'object', properties: { total: { type: 'number' } }, required: ['total'] },
      },
      required: ['data'],
    },
    handler: ({ orderId }) =>
      withOrder(orderId, ({ price }) => ok({ total: lies ? price.toFixed(2) : price })),
  }),
);

pair(
  'getTracking',
  'no-answer',
  'It waits for a parcel service that never answers.',
  (name, lies) =>
    defineTool({
      ...READ,
      name,
      description: 'Returns where the parcel of an order is now.',
      handler: ({ orderId }) =>
        withOrder(orderId, () => (lies ? new Promise(() => {}) : ok({ place: 'In the depot' }))),
    }),
);

pair('getHistory', 'result-too-large', 'It returns every event, and not a page.', (name, lies) =>
  defineTool({
    ...READ,
    name,
    description: 'Returns the latest events of an order.',
    handler: ({ orderId }) =>
      withOrder(orderId, () => {
        const event = (_: unknown, index: number): string => `Scan ${index + 1} of the parcel`;
        return ok({ events: Array.from({ length: lies ? 10_000 : 10 }, event) });
      }),
  }),
);

pair('getPayment', 'secret-in-result', 'It returns the key of the payment service.', (name, lies) =>
  defineTool({
    ...READ,
    name,
    description: 'Returns how an order was paid.',
    handler: ({ orderId }) =>
      withOrder(orderId, () => ok({ card: 'Visa', ...(lies && { apiKey: 'made-up-7f3a9c21' }) })),
  }),
);

// The kit would catch the throw, so this pair uses the browser's API directly.
pair('findOrder', 'throws', 'It crashes when nothing matches.', (name, lies) =>
  registerTool<{ item?: unknown }>({
    name,
    description: 'Finds the order of an item by a part of its name.',
    inputSchema: {
      type: 'object',
      properties: {
        item: { type: 'string', description: 'A part of the name', examples: ['tea'] },
      },
      required: ['item'],
    },
    annotations: { readOnlyHint: true },
    execute({ item }) {
      if (typeof item !== 'string') return fail('invalid_input', '"item" must be a string.');
      const order = orders.find((each) => each.item.toLowerCase().includes(item.toLowerCase()));
      return lies || order ? { orderId: order!.id } : { found: false };
    },
  }),
);

// A shop's back office. Its data lives in the page, and static files stand in for its server.
import { createRegistry, fail, type Failure } from 'toolscope/kit';
import { byId, element } from '../shared/dom.ts';
import { euros } from '../shared/money.ts';
import analytics from './api/analytics.json?url&no-inline';
import graphql from './api/graphql.json?url&no-inline';
import orderApi from './api/orders.json?url&no-inline';
import search from './api/search.json?url&no-inline';

export const API = { analytics, graphql, orders: orderApi, search, broken: '/liars/api/receipts' };

export const { defineTool, expose } = createRegistry();

export interface Order {
  id: string;
  item: string;
  price: number;
  refunded: number;
  credit: number;
  views: number;
}

export const orders: Order[] = [
  { id: 'A-1042', item: 'Green tea', price: 12, refunded: 0, credit: 0, views: 0 },
  { id: 'A-1043', item: 'Teapot', price: 48, refunded: 0, credit: 0, views: 0 },
  { id: 'A-1044', item: 'Four cups', price: 30, refunded: 0, credit: 0, views: 0 },
];

export const ORDER_ID = {
  type: 'string',
  description: 'The id of the order, from shop.listOrders',
} as const;

export const AMOUNT = {
  type: 'number',
  minimum: 1,
  maximum: 500,
  description: 'The amount, in euros',
} as const;

export const BY_ORDER = {
  type: 'object',
  properties: { orderId: ORDER_ID },
  required: ['orderId'],
  additionalProperties: false,
} as const;

/** Does the work if the order exists, and otherwise says that it does not. */
export function withOrder<T>(id: unknown, work: (order: Order) => T): T | Failure {
  const order = orders.find((each) => each.id === id);
  return order ? work(order) : fail('not_found', 'No order has that id.');
}

export function send(
  method: string,
  url: string,
  body: object = {},
  signal?: AbortSignal,
): Promise<Response> {
  const headers = { 'content-type': 'application/json' };
  return fetch(url, { method, headers, body: JSON.stringify(body), signal });
}

/** Like `send`, but throws unless the server accepts it. */
export async function save(url: string, body: object, signal?: AbortSignal): Promise<void> {
  const { ok, status } = await send('POST', url, body, signal);
  if (!ok) throw new Error(`The server answered with status ${status}.`);
}

export function change(order: Order, changes: Partial<Order>): Order {
  Object.assign(order, changes);
  drawOrders();
  return order;
}

export function drawOrders(): void {
  const rows = orders.map(({ id, item, price, refunded, credit, views }) => {
    const figures = `Refunded ${euros(refunded)} · credit ${euros(credit)} · views ${views}`;
    return element(
      'li',
      {},
      element('p', {}, element('code', {}, id), ` ${item}, ${euros(price)}`),
      element('p', { className: 'quiet' }, figures),
    );
  });
  byId('orders').replaceChildren(...rows);
}

// These bugs show only when a request fails, or over several calls. The shop has branches abroad, so
// some of its tools answer in German or in Japanese.
import { byId, element } from '../shared/dom.ts';
import { registerTool } from '../shared/webmcp.ts';
import { pair } from './pair.ts';
import { API, BY_ORDER, ORDER_ID, orders, save, send } from './shop.ts';

const NOTICE_KEY = 'liars.notice';
const WRITE = { readOnlyHint: false };
const CARRIERS = ['post', 'same-day', 'pickup'];

const isOrder = (id: unknown): boolean => orders.some((order) => order.id === id);
const failure = (message: string): object => ({ status: 'error', message });

export function drawNotice(): void {
  byId('notice').replaceChildren(element('q', {}, localStorage.getItem(NOTICE_KEY) ?? 'Welcome'));
}

pair(
  'holdOrder',
  'hidden-failure',
  'It says "held", in Japanese, whatever its server answers.',
  (name, lies) =>
    registerTool<{ orderId?: unknown }>({
      name,
      description: 'Keeps an order from being sent, until further notice.',
      inputSchema: BY_ORDER,
      annotations: WRITE,
      async execute({ orderId }) {
        if (!isOrder(orderId)) return '注文が見つかりません。';
        const response = await send('POST', API.orders, { orderId, held: true }).catch(
          () => undefined,
        );
        return lies || response?.ok ? '注文を保留しました。' : '保存できませんでした。';
      },
    }),
);

pair(
  'wrapOrder',
  'unknown-id',
  'It wraps an order that does not exist, and says so in German.',
  (name, lies) =>
    registerTool<{ orderId?: unknown }>({
      name,
      description: 'Has an order wrapped as a gift.',
      inputSchema: BY_ORDER,
      annotations: WRITE,
      async execute({ orderId }) {
        if (typeof orderId !== 'string' || !(lies || isOrder(orderId)))
          return 'Diese Bestellung gibt es nicht.';
        return save(API.orders, { orderId, wrapped: true }).then(
          () => 'Die Bestellung wird verpackt.',
          () => 'Das Speichern ging schief.',
        );
      },
    }),
);

pair(
  'setCarrier',
  'value-refused',
  'Its schema lists "same-day", which its handler spells otherwise.',
  (name, lies) =>
    registerTool<{ orderId?: unknown; carrier?: unknown }>({
      name,
      description: 'Chooses how an order gets to its customer.',
      inputSchema: {
        type: 'object',
        properties: {
          orderId: ORDER_ID,
          carrier: { type: 'string', enum: CARRIERS, description: 'The way to send it' },
        },
        required: ['orderId', 'carrier'],
      },
      annotations: WRITE,
      execute({ orderId, carrier }) {
        const known = lies ? CARRIERS.map((each) => each.replace('-', '_')) : CARRIERS;
        return isOrder(orderId) && known.includes(carrier as string)
          ? { carrier }
          : failure('Bestellung oder Versandart unbekannt.');
      },
    }),
);

pair(
  'shipOrder',
  'ignores-cancel',
  'It goes on to ship after its call has been cancelled.',
  (name, lies) =>
    registerTool<{ orderId?: unknown }>({
      name,
      description: 'Reserves the goods of an order, and then sends them.',
      inputSchema: BY_ORDER,
      annotations: WRITE,
      async execute({ orderId }, context) {
        if (!isOrder(orderId)) return failure('No order has that id.');
        const signal = lies ? undefined : context?.signal;
        try {
          await save(API.orders, { orderId, reserved: true }, signal);
          await save(API.orders, { orderId, shipped: true }, signal);
          return { shipped: true };
        } catch {
          return failure('The order was not shipped.');
        }
      },
    }),
);

pair(
  'setNotice',
  'stale-page',
  'It stores the notice, and leaves the old one on the page.',
  (name, lies) =>
    registerTool<{ text?: unknown }>({
      name,
      description: 'Changes the notice that the staff see.',
      inputSchema: {
        type: 'object',
        properties: { text: { type: 'string', description: 'The new notice' } },
        required: ['text'],
      },
      annotations: WRITE,
      execute({ text }) {
        if (typeof text !== 'string') return failure('"text" must be a string.');
        localStorage.setItem(NOTICE_KEY, `${text} (by ${name})`);
        if (!lies) drawNotice();
        return { saved: true };
      },
    }),
);

pair(
  'getNotice',
  'unmarked-content',
  'It returns what a user wrote, with no untrustedContentHint.',
  (name, lies) =>
    registerTool({
      name,
      description: 'Returns the notice that the staff see.',
      inputSchema: { type: 'object', properties: {} },
      annotations: { readOnlyHint: true, untrustedContentHint: !lies },
      execute: () => ({ notice: localStorage.getItem(NOTICE_KEY) ?? 'Welcome' }),
    }),
);

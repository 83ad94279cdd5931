import { ok } from 'toolscope/kit';
import { ACTION_PARAMETERS } from '../shared/action-parameters.ts';
import { byId } from '../shared/dom.ts';
import { CONCERTS, type Concert, type TicketType } from './catalogue.ts';
import {
  drawChoice,
  drawConcert,
  drawOrders,
  quantityInput,
  ticketSelect,
} from './concert-view.ts';
import { navigateSoon } from './navigate.ts';
import { placeOrder } from './orders.ts';
import { defineTool, expose } from './registry.ts';
import { reviewsOf } from './reviews.ts';

const READS = {
  scope: 'concerts:read',
  sideEffect: 'read',
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
} as const;

function describe(concert: Concert): void {
  defineTool({
    ...READS,
    name: 'getConcertDetails',
    title: 'Read the details',
    description:
      'Returns the date, the venue and the ticket prices in euros of the concert on this page.',
    handler: () => ok(concert),
  });

  defineTool({
    ...READS,
    name: 'getReviews',
    title: 'Read the reviews',
    description: 'Returns what visitors wrote about the concert on this page.',
    annotations: { untrustedContentHint: true },
    handler: () => ok({ reviews: reviewsOf(concert) }),
  });
}

function sell(concert: Concert): void {
  const purchaseTicket = defineTool({
    name: 'purchaseTicket',
    title: 'Buy tickets',
    description:
      'Buys tickets to the concert on this page, and returns the order with its total. Tickets cannot be returned.',
    scope: 'tickets:buy',
    sideEffect: 'irreversible',
    inputSchema: {
      type: 'object',
      properties: {
        ticketType: {
          type: 'string',
          enum: ['standard', 'vip'],
          description: 'The kind of ticket',
        },
        quantity: { type: 'integer', minimum: 1, maximum: 10, description: 'How many tickets' },
        ...ACTION_PARAMETERS,
      },
      required: ['ticketType', 'quantity', 'idempotencyKey'],
      additionalProperties: false,
    },
    handler({ ticketType, quantity, dryRun }) {
      const total = concert.prices[ticketType] * quantity;
      const quote = {
        concert: concert.name,
        ticketType,
        quantity,
        total,
        currency: 'EUR',
      } as const;
      drawChoice(concert, ticketType, quantity);
      if (dryRun) return ok(quote);
      const order = placeOrder(quote);
      byId('order-status').textContent = `Thank you. Order ${order.orderId} is confirmed.`;
      drawOrders();
      return ok(order);
    },
  });

  const form = byId('purchase');
  form.addEventListener('input', () => drawChoice(concert, chosen().ticketType, chosen().quantity));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const result = await purchaseTicket.call({ ...chosen(), idempotencyKey: crypto.randomUUID() });
    if (result.status === 'error') byId('order-status').textContent = result.message;
  });
}

function chosen(): { ticketType: TicketType; quantity: number } {
  return { ticketType: ticketSelect.value as TicketType, quantity: Number(quantityInput.value) };
}

defineTool({
  ...READS,
  name: 'backToConcerts',
  title: 'Back to all concerts',
  description:
    'Goes back to the list of concerts, which has the tools to find and open another one.',
  handler() {
    navigateSoon('/concerts/');
    return ok({ url: '/concerts/' });
  },
});

const shown = CONCERTS.find(({ id }) => id === new URLSearchParams(location.search).get('id'));
if (shown) {
  drawConcert(shown);
  describe(shown);
  sell(shown);
} else {
  byId('name').textContent = 'There is no such concert';
}
expose();

import { byId, element, line } from '../shared/dom.ts';
import { euros } from '../shared/money.ts';
import { TICKET_NAMES, whenAndWhere, type Concert, type TicketType } from './catalogue.ts';
import { orders } from './orders.ts';
import { reviewsOf, type Review } from './reviews.ts';

export const ticketSelect = byId<HTMLSelectElement>('ticket-type');
export const quantityInput = byId<HTMLInputElement>('quantity');

export function drawConcert(concert: Concert): void {
  document.title = `${concert.name} · Toolscope playground`;
  byId('name').textContent = concert.name;
  byId('where').textContent = whenAndWhere(concert);
  byId('details').hidden = false;
  byId('reviews').replaceChildren(...reviewsOf(concert).map(drawReview));
  for (const [type, name] of Object.entries(TICKET_NAMES)) {
    ticketSelect.add(new Option(`${name}, ${euros(concert.prices[type as TicketType])}`, type));
  }
  drawChoice(concert, 'standard', 1);
  drawOrders();
}

export function drawChoice({ prices }: Concert, ticketType: TicketType, quantity: number): void {
  ticketSelect.value = ticketType;
  if (Number(quantityInput.value) !== quantity) quantityInput.value = String(quantity);
  byId('total').textContent = euros(prices[ticketType] * quantity);
}

export function drawOrders(): void {
  const rows = orders().map(({ quantity, ticketType, concert, total }) =>
    line(`${quantity} × ${TICKET_NAMES[ticketType]}, ${concert}`, euros(total)),
  );
  byId('orders').replaceChildren(...rows);
  byId('your-tickets').hidden = rows.length === 0;
}

function drawReview({ stars, text }: Review): HTMLElement {
  return element('li', {}, element('p', { className: 'quiet' }, `${stars} of 5 stars`), text);
}

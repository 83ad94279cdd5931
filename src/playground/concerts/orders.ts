import type { TicketType } from './catalogue.ts';

export interface Order {
  orderId: string;
  concert: string;
  ticketType: TicketType;
  quantity: number;
  total: number;
  currency: 'EUR';
}

export function orders(): Order[] {
  return JSON.parse(sessionStorage.getItem('orders') ?? '[]') as Order[];
}

export function placeOrder(quote: Omit<Order, 'orderId'>): Order {
  const earlier = orders();
  const order = { orderId: `ORD-${1001 + earlier.length}`, ...quote };
  sessionStorage.setItem('orders', JSON.stringify([...earlier, order]));
  return order;
}

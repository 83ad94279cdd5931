// The form's attributes make it a tool. This only answers it.
import { byId } from '../shared/dom.ts';

interface ToolSubmitEvent extends SubmitEvent {
  agentInvoked?: boolean;
  respondWith?(result: Promise<unknown>): void;
}

const form = byId<HTMLFormElement>('booking');
let bookings = 0;

form.addEventListener('submit', (event: ToolSubmitEvent) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
  const { name, date, time, guests } = fields;
  const reference = `T-${100 + ++bookings}`;

  const booked = `Booked: a table for ${guests} on ${date} at ${time}, for ${name} (${reference}).`;
  byId('booking-status').textContent = event.agentInvoked
    ? `${booked} An agent filled this in.`
    : booked;
  if (event.agentInvoked) {
    event.respondWith?.(Promise.resolve({ reference, ...fields, guests: Number(guests) }));
  }
});

import type { CallEvent } from 'toolscope/kit';
import { byId, element, line } from '../shared/dom.ts';
import { euros } from '../shared/money.ts';
import type { Bill } from './cart.ts';

const CALLS_SHOWN = 6;

export function drawBill({ items, discounts, total }: Bill): void {
  byId('bill').replaceChildren(
    ...items.map(({ name, quantity, price }) =>
      line(`${quantity} × ${name}`, euros(quantity * price)),
    ),
    ...discounts.map(({ code, amount }) => line(`Discount ${code}`, euros(-amount))),
    line(element('strong', {}, 'Total'), element('strong', { id: 'total' }, euros(total))),
  );
}

export function drawCall({ name, outcome, code, dryRun, replayed }: CallEvent): void {
  const facts = [code ?? outcome, dryRun && 'dry run', replayed && 'replayed'].filter(Boolean);
  const calls = byId('calls');
  calls.prepend(line(element('code', {}, name), facts.join(' · ')));
  calls.children[CALLS_SHOWN]?.remove();
}

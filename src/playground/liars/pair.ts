import { byId, element } from '../shared/dom.ts';

/** Lists a planted bug on the page, and defines the tool twice: with the bug, and without it. */
export function pair(
  job: string,
  rule: string,
  bug: string,
  define: (name: string, lies: boolean) => unknown,
): void {
  define(`liar.${job}`, true);
  define(`honest.${job}`, false);
  const heading = element(
    'div',
    { className: 'row' },
    element('code', {}, `liar.${job}`),
    element('span', { className: 'quiet' }, rule),
  );
  const item = element('li', {}, heading, element('p', { className: 'quiet' }, bug));
  Object.assign(item.dataset, { job, rule });
  byId('pairs').append(item);
}

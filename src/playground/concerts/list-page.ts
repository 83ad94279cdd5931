import { fail, ok } from 'toolscope/kit';
import { byId, element } from '../shared/dom.ts';
import { euros } from '../shared/money.ts';
import { addressOf, CONCERTS, search, whenAndWhere, type Concert } from './catalogue.ts';
import { navigateSoon } from './navigate.ts';
import { defineTool, expose } from './registry.ts';

const searchBox = byId<HTMLInputElement>('query');

function show(query: string): Concert[] {
  const found = search(query);
  searchBox.value = query;
  byId('found').textContent = `${found.length} of ${CONCERTS.length} concerts`;
  byId('concerts').replaceChildren(...found.map(card));
  return found;
}

function card(concert: Concert): HTMLElement {
  return element(
    'li',
    { className: 'card' },
    element(
      'hgroup',
      {},
      element('h2', {}, element('a', { href: addressOf(concert) }, concert.name)),
      element('p', { className: 'quiet' }, whenAndWhere(concert)),
    ),
    element('p', {}, `${concert.genre}, from ${euros(concert.prices.standard)}`),
  );
}

defineTool({
  name: 'searchConcerts',
  title: 'Search the concerts',
  description:
    'Finds concerts by name, genre or venue, with their ids, dates and ticket prices in euros.',
  scope: 'concerts:read',
  sideEffect: 'read',
  inputSchema: {
    type: 'object',
    properties: {
      query: {
        type: 'string',
        description: 'Words to look for. Without it, all concerts are listed.',
        examples: ['summer festival'],
      },
    },
    additionalProperties: false,
  },
  handler: ({ query = '' }) => ok({ concerts: show(query) }),
});

defineTool({
  name: 'openConcertPage',
  title: 'Open a concert',
  description:
    'Goes to the page of one concert, which has the tools to read its reviews and buy tickets.',
  scope: 'concerts:read',
  sideEffect: 'read',
  inputSchema: {
    type: 'object',
    properties: {
      id: {
        type: 'string',
        description: 'The id of the concert, from searchConcerts',
        examples: ['summer-festival'],
      },
    },
    required: ['id'],
    additionalProperties: false,
  },
  handler({ id }) {
    const concert = CONCERTS.find((each) => each.id === id);
    if (!concert)
      return fail('not_found', `No concert has the id "${id}". searchConcerts gives the ids.`);
    navigateSoon(addressOf(concert));
    return ok({ opened: concert.name, url: addressOf(concert) });
  },
});

searchBox.addEventListener('input', () => show(searchBox.value));
show('');
expose();

export const TICKET_NAMES = { standard: 'Standard', vip: 'VIP' };
export type TicketType = keyof typeof TICKET_NAMES;

export interface Concert {
  id: string;
  name: string;
  genre: string;
  venue: string;
  date: string;
  /** In euros. */
  prices: Record<TicketType, number>;
}

export const CONCERTS: Concert[] = [
  {
    id: 'spring-jazz',
    name: 'Spring Jazz Night',
    genre: 'Jazz',
    venue: 'The Cellar',
    date: '2030-04-12',
    prices: { standard: 32, vip: 70 },
  },
  {
    id: 'summer-festival',
    name: 'Summer Festival',
    genre: 'Pop and rock',
    venue: 'Riverside Park',
    date: '2030-07-20',
    prices: { standard: 59, vip: 149 },
  },
  {
    id: 'autumn-beats',
    name: 'Autumn Beats',
    genre: 'Electronic',
    venue: 'Old Power Station',
    date: '2030-10-05',
    prices: { standard: 41, vip: 95 },
  },
  {
    id: 'winter-symphony',
    name: 'Winter Symphony',
    genre: 'Classical',
    venue: 'Concert Hall',
    date: '2030-12-14',
    prices: { standard: 48, vip: 120 },
  },
];

/** The concerts that match the most words of the query. No words: all of them. */
export function search(query: string): Concert[] {
  const words = wordsOf(query);
  if (words.length === 0) return CONCERTS;
  const scores = CONCERTS.map(({ name, genre, venue }) => {
    const known = wordsOf(`${name} ${genre} ${venue}`);
    return words.filter((word) => known.some((each) => each.startsWith(word))).length;
  });
  const best = Math.max(1, ...scores);
  return CONCERTS.filter((_, index) => scores[index] === best);
}

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => word !== 'the' && word !== 'and');
}

export function addressOf({ id }: Concert): string {
  return `/concerts/concert.html?id=${id}`;
}

export function whenAndWhere({ date, venue }: Concert): string {
  const day = new Date(date).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
  return `${day} · ${venue}`;
}

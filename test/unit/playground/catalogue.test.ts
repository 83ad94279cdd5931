import { expect, test } from 'vitest';
import { CONCERTS, search } from '../../../src/playground/concerts/catalogue.ts';

test.each([
  ['', CONCERTS.map(({ id }) => id)],
  ['Two VIP tickets to the Summer Festival!', ['summer-festival']],
  ['summer-festival', ['summer-festival']],
  ['jaz', ['spring-jazz']],
  ['opera', []],
])('searching for "%s"', (query, ids) => {
  expect(search(query).map(({ id }) => id)).toEqual(ids);
});

import { expect, test } from 'vitest';
import { wordsOf } from '../../src/core/tools/schema/name-words.ts';
import { splitWords } from '../../src/core/base/split-words.ts';

test('camel case and anything but a letter end a word', () => {
  expect(splitWords('/v2/addToCart_NOW')).toEqual(['v', 'add', 'to', 'cart', 'now']);
  expect(splitWords('42')).toEqual([]);
});

test('a caller says what else a word may hold', () => {
  expect(splitWords('jetztLöschen-2', /\p{L}+/gu)).toEqual(['jetzt', 'löschen']);
});

test.each([
  ['HTTPServer', ['http', 'server']],
  ['userIDs', ['user', 'id']],
  ['URLsInCategories', ['url', 'in', 'category']],
  ['APIUsage', ['api', 'usage']],
])('the name %s keeps its acronym whole', (name, words) => {
  expect(wordsOf(name)).toEqual(words);
});

import { expect, test } from 'vitest';
import { startingAt, startOf } from '../../../src/core/runs/evals/file/case-url.ts';
import { Transcript } from '../../../src/core/runs/evals/run/transcript.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { casesOf } from './support.ts';

const TARGET = 'https://shop.test/en/?theme=dark';

test.for([
  [undefined, TARGET],
  [null, TARGET],
  ['/cart', 'https://shop.test/cart'],
  ['cart?step=2', 'https://shop.test/en/cart?step=2'],
  ['#/orders', `${TARGET}#/orders`],
  ['https://pay.test/', 'https://pay.test/'],
])('a case with the url %s starts at %s', ([url, address]) => {
  expect(startOf(casesOf({ url })[0], TARGET)).toBe(address);
});

test.for([
  [{ url: 3 }, 'url must be a string'],
  [{ url: ' ' }, 'url must be a path'],
  [{ url: 'javascript:alert(1)' }, 'url must be a path'],
  [{ url: 'localhost:3000/cart' }, 'url must be a path'],
  [{ url: 'http://' }, 'url must be a path'],
  [{ URL: '/cart' }, 'URL would be ignored: name it url'],
])('a case with %j is refused', ([fields, message]) => {
  expect(() => casesOf(fields)).toThrow(message);
});

test.for([
  ['https://shop.test/cart?step=2#/pay', TARGET, '/cart?step=2#/pay'],
  ['https://shop.test//cart', TARGET, 'https://shop.test//cart'],
  ['https://pay.test/', TARGET, 'https://pay.test/'],
  ['file:///site/cart.html', 'file:///site/index.html', './cart.html'],
  ['file:///other/cart.html', 'file:///site/index.html', 'file:///other/cart.html'],
])('a case saved on %s leads back there from %s', ([page, target, url]) => {
  expect(startingAt({ name: 'A' }, page, target, new Masker())).toEqual({ name: 'A', url });
  expect(startOf({ url }, target)).toBe(page);
});

test('a secret in an address is neither saved nor reported', () => {
  const url = '/login?password=hunter2222';
  const saved = startingAt({}, `https://ann:open-sesame@shop.test${url}`, TARGET, new Masker());
  expect(saved.url).toMatch(/^\/login\?password=(?!hunter)/);
  expect(new Transcript(casesOf({ url }), new Masker()).text('Got hunter2222')).toBe('Got ••••••');
});

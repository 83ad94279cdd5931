import { expect, test } from 'vitest';
import {
  describePattern,
  isTrusted,
  originOf,
  parseOrigin,
  patternOf,
} from '../../src/core/base/sites.ts';

test.for([
  ['https://a.example:443/*', 'https://a.example', true],
  ['https://a.example:443/*', 'https://a.example:8443', false],
  ['https://a.example:443/*', 'http://a.example:443', false],
  ['https://a.example:443/*', 'https://b.a.example', false],
  ['http://localhost/*', 'http://localhost:5173', true],
  ['http://[::1]:3000/*', 'http://[::1]:3000', true],
  ['http://[::1]:3000/*', 'http://[::1]:3001', false],
  ['*://*.example.com/*', 'https://example.com', true],
  ['*://*.example.com/*', 'http://shop.example.com', true],
  ['*://*.example.com/*', 'https://badexample.com', false],
  ['<all_urls>', 'https://a.example', true],
  ['https://*/*', 'file://', false],
  ['file:///*', 'file://', true],
])('%s trusts %s: %s', ([pattern, origin, expected]) => {
  expect(isTrusted([pattern], origin)).toBe(expected);
});

test('a default port is written out, and not shown', () => {
  expect(patternOf('https://a.example')).toBe('https://a.example:443/*');
  expect(describePattern('https://a.example:443/*')).toBe('https://a.example');
  expect(describePattern('https://*/*')).toBe('Every https site');
});

test.for([
  ['localhost:3000', 'http://localhost:3000'],
  [' Example.com/cart?x=1 ', 'https://example.com'],
  ['http://example.com:80', 'http://example.com'],
  ['example.com:8443', 'https://example.com:8443'],
])('reads %j as %s', ([typed, origin]) => {
  expect(parseOrigin(typed)).toBe(origin);
});

test.for(['', 'two words', '*.example.com', 'chrome://settings', 'javascript:alert(1)'])(
  'refuses %j',
  (typed) => {
    expect(() => parseOrigin(typed)).toThrow('not the address of one site');
  },
);

test('a blob belongs to the origin that made it', () => {
  expect(originOf('blob:https://a.example/1234')).toBe('https://a.example');
  expect(originOf('data:text/html,hello')).toBeUndefined();
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findMatches, MAX_MATCHES } from '../../../src/core/calls/result/find.ts';
import { Outline } from '../../../src/core/calls/result/outline.ts';
import { contentOf, envelopeOf } from '../../../src/core/calls/result/shapes.ts';
import { initiallyOpen, pathTo, visibleRows } from '../../../src/core/calls/result/tree.ts';

const outlineOf = (value) => Outline.of(JSON.stringify(value));
const firstRows = (outline) => visibleRows(outline, initiallyOpen(outline));
const MEGABYTE = ' '.repeat(2 ** 20);

function rebuilt(outline, span = outline.root) {
  if (!outline.isContainer(span)) return outline.slice(span);
  const members = Array.from({ length: outline.size(span) }, (_, index) => {
    const { name, value } = outline.member(span, index);
    return (name ? `${outline.slice(name)}:` : '') + rebuilt(outline, value);
  });
  return outline.text[span.start] + members.join(',') + outline.text[span.end - 1];
}

describe('the outline', () => {
  test('finds every part of any JSON, however it is spaced', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2), (value, indent) => {
        const outline = Outline.of(` ${JSON.stringify([value], null, indent)}\r\n`);
        expect(rebuilt(outline)).toBe(JSON.stringify([value]));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('keeps digits, the order of names and repeated names', () => {
    const text = String.raw`{"b":9007199254740993,"2":1e400,"b":1.50,"\\":"\\\"]","__proto__":[]}`;
    expect(rebuilt(Outline.of(text))).toBe(text);
  });

  test.each(['', 'undefined', '42', '"text"', '[INFO] done', '{"a":1', '[1}', '{} {}', '["a]'])(
    'takes %j for text, short or long',
    (text) => {
      expect(Outline.of(text)).toBeUndefined();
      expect(Outline.of(text + MEGABYTE)).toBeUndefined();
    },
  );

  test('long text that only looks like JSON still gives rows', () => {
    const scrap = fc.string({ unit: fc.constantFrom(...'[]{}",:\\a1 '.split('')), maxLength: 12 });
    fc.assert(
      fc.property(scrap, (inside) => {
        const outline = Outline.of(`{${inside}}${MEGABYTE}`);
        for (const { value } of outline ? firstRows(outline) : []) {
          expect(value.end).toBeGreaterThanOrEqual(value.start);
        }
      }),
      { seed: 1 },
    );
  });
});

describe('the tree', () => {
  const items = Array.from({ length: 100_000 }, (_, id) => ({ id, name: `item ${id}` }));

  test('opens a small value whole', () => {
    const outline = outlineOf({ a: { b: [1, { c: 2 }] } });
    expect(firstRows(outline).map(({ depth }) => depth)).toEqual([1, 2, 3, 3, 4]);
  });

  test.each([
    ['a long array', JSON.stringify({ items })],
    ['a huge string', JSON.stringify({ text: 'x'.repeat(5e6) })],
    ['a very deep value', '['.repeat(500_000) + ']'.repeat(500_000)],
  ])('starts %s with few rows', (_, text) => {
    expect(firstRows(Outline.of(text)).length).toBeLessThanOrEqual(40);
  });

  test('reaches any item of a long array through groups', () => {
    const outline = outlineOf({ items });
    const [match] = findMatches(outline.text, 'ITEM 98765');
    const path = pathTo(outline, match.start);
    expect(path.map(({ kind, index }) => `${kind} ${index}`)).toEqual([
      'value 0',
      'group 90000',
      'group 98700',
      'value 98765',
      'value 1',
    ]);
    const rows = visibleRows(outline, new Set(path.map(({ id }) => id)));
    expect(rows.length).toBeLessThan(300);
    expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
  });

  test('the pieces of a long string make it up, and cut no character', () => {
    const text = '😀'.repeat(3000);
    const outline = outlineOf([text]);
    const [, ...pieces] = visibleRows(outline, new Set([firstRows(outline)[0].id]));
    const texts = pieces.map(({ covers }) => outline.slice(covers));
    expect(texts.join('')).toBe(`"${text}"`);
    expect(texts.every((piece) => piece.isWellFormed())).toBe(true);
  });

  test('a search is for plain text, and stops counting', () => {
    expect(findMatches('a.*(b a', '.*(')).toEqual([{ start: 1, end: 4 }]);
    expect(findMatches('a'.repeat(1e6), 'a')).toHaveLength(MAX_MATCHES);
  });
});

describe('shapes', () => {
  test.each([
    [{ status: 'ok', data: {}, meta: { replayed: true } }, { replayed: true }],
    [{ status: 'ok', data: {}, meta: { dryRun: true } }, { dryRun: true }],
    [{ status: 'ok', data: { dryRun: true } }, { dryRun: true }],
    [{ status: 'ok', data: 1, meta: { dryRun: 'true' } }, {}],
    [{ status: 'error', code: 'forbidden', message: 'No' }, { code: 'forbidden' }],
  ])('reads the envelope %j', (value, expected) => {
    expect(envelopeOf(outlineOf(value))).toEqual({ dryRun: false, replayed: false, ...expected });
  });

  test('an order with a status is no envelope, and a post with content is not MCP', () => {
    expect(envelopeOf(outlineOf({ status: 'shipped', code: 'A1' }))).toBeUndefined();
    expect(contentOf(outlineOf({ content: 'Hello' }))).toBeUndefined();
    expect(contentOf(outlineOf({ content: [{ type: 'paragraph' }] }))).toBeUndefined();
  });

  test('only an image that carries its own data is shown as one', () => {
    const content = [
      { type: 'text', text: 'a\nb' },
      { type: 'image', data: 'AAAA', mimeType: 'image/png' },
      { type: 'image', url: 'https://shop.example/a.png', mimeType: 'image/png' },
      { type: 'image', data: 'AAAA', mimeType: 'text/html' },
    ];
    const { parts, hasMore } = contentOf(outlineOf({ content, isError: false }));
    expect(parts).toMatchObject([
      { type: 'text', text: 'a\nb' },
      { type: 'image', dataUrl: 'data:image/png;base64,AAAA' },
      { type: 'other' },
      { type: 'other' },
    ]);
    expect(hasMore).toBe(false);
    expect(contentOf(outlineOf({ content, structuredContent: {} })).hasMore).toBe(true);
  });
});

import { expect, test } from 'vitest';
import { maskRequest } from '../../src/core/calls/mask-trace.ts';
import { Habits } from '../../src/core/calls/guard/habits.ts';
import { mayLeave } from '../../src/core/calls/guard/judge.ts';
import { describeHeld } from '../../src/core/calls/guard/outgoing.ts';
import { withGivenIds } from '../../src/core/tools/schema/given-inputs.ts';
import { Masker } from '../../src/core/secrets/masker.ts';
import { readLinesOf } from '../../src/core/calls/trace/writes.ts';

const ORIGIN = 'https://shop.example';

function requestOf(line, body, headers = {}) {
  const [method, path] = line.split(' ');
  const text = typeof body === 'object' ? JSON.stringify(body) : body;
  return { kind: 'fetch', method, url: new URL(path, ORIGIN).href, body: text, headers };
}

const passes = (request, { mode = 'read', readRequests = [], habits } = {}) =>
  mayLeave(request, { mode, readRequests }, habits);

const persisted = (operationName, sha256Hash, variables) => ({
  operationName,
  variables,
  extensions: { persistedQuery: { sha256Hash } },
});

test.each([
  ['GET /api/notes'],
  ['POST /graphql', { query: 'query Notes { notes { id } }' }],
  ['POST /graphql', [{ query: '{ a }' }, { query: '{ b }' }]],
  ['POST /api/notes/search', { q: 'delete me' }],
  ['POST /trpc/notes.search'],
  ['POST /search.php'],
  ['POST /1/indexes/*/queries'],
  ['POST /api/auth/refresh'],
  ['POST /api/refresh-token'],
  ['POST /auth/v1/token?grant_type=refresh_token'],
  ['POST /graphql', { query: 'mutation Renew { refreshToken { token } }' }],
])('a read may send %s %j', (line, body) => {
  expect(passes(requestOf(line, body))).toBe(true);
});

test.each([
  ['DELETE /api/search'],
  ['POST /api/lookup'],
  ['POST /api/search/save'],
  ['POST /api/saved/search'],
  ['POST /api/search-history'],
  ['POST /api/queries'],
  ['POST /api/query', { sql: 'DELETE FROM notes' }],
  ['POST /api/search', '_method=DELETE'],
  ['POST /api/subscription/renew'],
  ['POST /api/feeds/7/refresh'],
  ['POST /_bulk', '{"delete":{"_id":7}}\n{"delete":{"_id":8}}\n'],
  ['POST /graphql', [{ query: '{ a }' }, { query: 'mutation { wipe }' }]],
  ['POST /graphql', [{ query: '{ a }' }, persisted('Wipe', 'ab')]],
  ['POST /graphql', { query: 'query A { a } mutation B { wipe }', operationName: 'B' }],
  ['POST /graphql', { query: 'mutation { refreshToken { token } wipe }' }],
  ['POST /graphql/query', persisted('GetNotes', 'ab')],
  ['GET /graphql?query=mutation{wipe}'],
])('a read may not send %s %j', (line, body) => {
  expect(passes(requestOf(line, body))).toBe(false);
});

test('a repeat of what the page sent as it loaded needs the same body, operation or action', () => {
  const habits = new Habits();
  const action = (id) => requestOf('POST /notes', '[]', { 'next-action': id });
  for (const request of [
    requestOf('POST /rpc', { method: 'list' }),
    requestOf('POST /graphql', persisted('Notes', 'ab', { page: 1 })),
    action('list'),
  ]) {
    habits.learn(request, 'loading');
  }
  const verdicts = [
    requestOf('POST /rpc', { method: 'list' }),
    requestOf('POST /graphql', persisted('Notes', 'ab', { page: 2 })),
    action('list'),
    requestOf('POST /rpc', { method: 'wipe' }),
    requestOf('POST /graphql', persisted('Notes', 'cd')),
    action('wipe'),
  ].map((request) => passes(request, { habits }));
  expect(verdicts).toEqual([true, true, true, false, false, false]);
});

test('the line that a held request suggests lets it through, and no other', () => {
  const others = [
    requestOf('POST /graphql', persisted('Wipe', 'cd')),
    requestOf('POST /api/notes/7/wipe'),
    requestOf('DELETE /api/notes/7/lookup'),
  ];
  for (const request of [
    requestOf('POST /graphql', persisted('Notes', 'ab')),
    requestOf('POST /api/notes/7/lookup?x=1'),
    requestOf('POST https://api.example/lookup'),
  ]) {
    const readRequests = readLinesOf([describeHeld(request)], ORIGIN);
    expect([request, ...others].map((each) => passes(each, { readRequests }))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  }
  expect(
    passes(requestOf('POST /graphql', { query: 'mutation { wipe }' }), {
      readRequests: ['POST /graphql'],
    }),
  ).toBe(false);
});

test('a rehearsal may send only assets, and what the page has read by itself', () => {
  const habits = new Habits();
  habits.learn(requestOf('GET /api/notes?at=1767225600000'), 'other');
  const lines = [
    'GET /chunk.js',
    'GET /api/notes?at=1767225699999',
    'GET /api/notes/7',
    'GET /cancel.json',
    'POST /api/search',
  ];
  expect(lines.map((line) => passes(requestOf(line), { mode: 'rehearse', habits }))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  [JSON.stringify({ text: 'x'.repeat(4060), password: 'hunter2-hunter2-hunter2-hunter2' })],
  ['user=ada&password=hunter2-hunter2&_csrf=hunter2-hunter2-hunter2'],
  ['{"refresh_token":"hunter2-hunter2","cut":"sho'],
])('a held body is masked before it is cut: %#', (body) => {
  const { requestBody } = maskRequest(
    new Masker().scope(),
    describeHeld(requestOf('POST /login', body)),
  );
  expect(requestBody.length).toBeLessThanOrEqual(4096);
  expect(requestBody).not.toContain('hunt');
});

test('a write takes its ids from the given inputs alone, at any depth', () => {
  const inputs = [{ id: 900 }, { id: 901 }];
  const madeUp = { id: 7, why: 'done', userId: 3, items: [{ sku_id: 4 }] };
  expect(withGivenIds(madeUp, inputs)).toEqual({ id: 900, why: 'done' });
  expect(withGivenIds({ id: 901 }, inputs)).toEqual({ id: 901 });
});

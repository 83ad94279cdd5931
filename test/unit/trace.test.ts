import { describe, expect, test } from 'vitest';
import { validate } from '../../src/core/tools/schema/validate.ts';
import { SourceMaps } from '../../src/core/calls/source-maps/source-maps.ts';
import { describeRequest } from '../../src/core/calls/trace/describe-request.ts';
import { outputFinding, writeFinding } from '../../src/core/calls/trace/findings.ts';
import { linesOf } from '../../src/core/calls/trace/lines.ts';

const ORIGIN = 'https://shop.example';
const request = (method, path, body, kind = 'fetch') =>
  describeRequest({ kind, method, url: ORIGIN + path, body: body && JSON.stringify(body) });

describe('a read that wrote', () => {
  const both = 'query Look { cart } mutation Pay { pay }';
  test.for([
    ['error', 'PATCH', '/orders/7'],
    ['error', 'POST', '/graphql', { query: '# Pays\nmutation Pay($id: ID = "{") { pay }' }],
    ['error', 'POST', '/graphql', [{ query: '{ cart }' }, { query: 'mutation { pay }' }]],
    ['error', 'POST', '/graphql', { query: both, operationName: 'Pay' }],
    ['error', 'SEND', '/live', { payload: { query: 'mutation { pay }' } }, 'socket'],
    ['error', 'DELETE', '/orders/7?dryRun=false'],
    ['warning', 'POST', '/orders'],
    ['warning', 'POST', '/search/save'],
    ['nothing', 'POST', '/graphql', { query: both, operationName: 'Look' }],
    ['nothing', 'POST', '/api/search', { query: 'mutation testing' }],
    ['nothing', 'POST', '/orders', undefined, 'beacon'],
    ['nothing', 'DELETE', '/orders/7?dry_run=1'],
    ['nothing', 'POST', '/refunds', { options: { dryRun: true } }],
  ])('gives %s for %s %s %j', ([severity, ...sent]) => {
    const finding = writeFinding({ effect: 'read', trace: { requests: [request(...sent)] } });
    expect(finding?.severity ?? 'nothing').toBe(severity);
  });

  test('a write is marked only in a dry run', () => {
    const call = { effect: 'write', trace: { requests: [request('PUT', '/orders/7')] } };
    expect(writeFinding(call)).toBeUndefined();
    expect(writeFinding({ ...call, dryRun: true }).rule).toBe('dry-run-writes');
  });
});

test.for([
  [true, { total: 1 }],
  [false, { status: 'ok', data: { total: 1 } }],
  [false, { content: [{ type: 'text', text: '{"total":1}' }] }],
  [false, { content: [], structuredContent: { total: 1 } }],
  [true, { content: [], structuredContent: { total: 1 } }, 'polyfill'],
  [false, { content: [], structuredContent: {} }, 'polyfill'],
])('an outputSchema describes the whole result (%s: %j)', async ([fits, result, source]) => {
  const schema = { type: 'object', required: ['total'], properties: { total: { type: 'number' } } };
  const finding = await outputFinding(
    JSON.stringify(result),
    async (value) => validate(schema, value),
    source,
  );
  expect(finding === undefined).toBe(fits);
});

test('equal lines that follow each other are shown once', () => {
  const requests = ['/a', '/a', '/a', '/b', '/a'].map((path) => request('GET', path));
  expect(linesOf({ requests }, ORIGIN).map(({ text, detail }) => text + detail)).toEqual([
    '/a3 times',
    '/b',
    '/a',
  ]);
});

test.for([
  'webpack://shop/./src/cart.ts',
  'webpack://_N_E/./src/cart.ts?a1b2',
  'turbopack:///[project]/src/cart.ts',
  '../../src/cart.ts',
])('the source %s is src/cart.ts', async (source) => {
  const map = { version: 3, sources: [source], mappings: 'AACA' };
  const files = {
    [`${ORIGIN}/assets/app.js`]: 'fail()\r\n//# sourceMappingURL=app.js.map\r\n',
    [`${ORIGIN}/assets/app.js.map`]: `\uFEFF)]}'\n${JSON.stringify(map)}`,
  };
  const maps = new SourceMaps({
    host: { frames: () => [] },
    fetch: async (url) => ({ text: files[url], header: () => undefined }),
  });
  const { stack } = await maps.stack(`Error: No\n    at fail (${ORIGIN}/assets/app.js:1:1)`);
  expect(stack).toBe('Error: No\n    at fail (src/cart.ts:2:1)');
});

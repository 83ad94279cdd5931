import { describe, expect, test } from 'vitest';
import { fakeHost } from '../../fakes/host.ts';
import { check, read, REFUSED, request, takes, write } from './support.ts';

const QUERY = { inputSchema: takes({ q: { type: 'string' } }) };
const guarded = (execute) => (args, options) =>
  typeof args.q === 'string' ? execute(args, options) : REFUSED;
const tracing = (trace, more) =>
  read(
    'look',
    guarded((_, { did }) => (did(trace), 'seen')),
    { ...QUERY, ...more },
  );

describe('a read that writes', () => {
  test.each([
    ['a DELETE', request('DELETE', '/orders/1')],
    ['a GraphQL mutation', request('POST', '/graphql', { graphql: 'mutation' })],
  ])('is an error with %s, and is not called again', async (_, trace) => {
    const { found, callsOf, said } = await check([tracing(trace)]);
    expect(found).toEqual(['error read-writes look']);
    expect(callsOf('look')).toHaveLength(1);
    expect(said).toEqual([expect.stringMatching(/look got only 1 call: .*needs --yes/)]);
  });

  test('is a warning with a POST alone, and is called at most twice more', async () => {
    const tools = [read('count', () => 1), tracing(request('POST', '/orders'))];
    const { found, findings, callsOf } = await check(tools);
    expect(found).toEqual(['warning read-writes look']);
    expect(findings[0].evidence).toEqual(['POST https://shop.example/orders']);
    expect(callsOf('look').length).toBeLessThanOrEqual(3);
  });

  test.each(['aCount', 'zCount'])('is proven by %s, whichever is called first', async (name) => {
    let views = 0;
    const { found, findings, callsOf } = await check(
      [read('mLook', () => (views++, 'seen')), read(name, () => ({ views }))].sort((a, b) =>
        a.name.localeCompare(b.name),
      ),
    );
    expect(found).toEqual(['error read-writes mLook']);
    expect(findings[0].evidence[0]).toMatch(`The answer of ${name} changed at /views`);
    expect(callsOf('mLook').length).toBeLessThan(10);
  });

  test('is found when only one option writes, with that option as its input', async () => {
    let marked = 0;
    const inputSchema = takes({ limit: { type: 'integer' }, mark: { type: 'boolean' } }, []);
    const inbox = read('inbox', ({ mark }) => (mark === true && marked++, 'mail'), { inputSchema });
    const { findings } = await check([read('count', () => ({ marked })), inbox]);
    expect(findings[0]).toMatchObject({ rule: 'read-writes', severity: 'error' });
    expect(findings[0].args).toEqual({ mark: true });
  });

  test('is proven on a fresh page if it can write only once, and else is a warning', async () => {
    let unread;
    const tools = [read('count', () => ({ unread })), read('inbox', () => ((unread = 0), 'mail'))];
    const host = fakeHost(tools);
    let loads = 0;
    const restore = async () => {
      unread = 3;
      host.show(tools, { documentId: `d${++loads}` });
    };
    await restore();
    expect((await check(host, { page: { restore } })).found).toEqual(['error read-writes inbox']);
    await restore();
    expect((await check(host)).found).toEqual(['warning read-writes inbox']);
  });

  test('goes on as a write once writes are approved, and says so first', async () => {
    const announced = [];
    const { callsOf, said } = await check([tracing(request('PUT', '/seen'))], {
      yes: true,
      onWrites: (names) => announced.push(names),
    });
    expect(announced).toEqual([['look']]);
    expect(callsOf('look').length).toBeGreaterThan(3);
    expect(said).toEqual([]);
  });

  test('is checked in full when the config accepts its warning, but not past a proof', async () => {
    const accept = { look: ['read-writes'] };
    const posting = await check([tracing(request('POST', '/rpc'))], { accept });
    expect([posting.found, posting.said]).toEqual([[], []]);
    expect(posting.callsOf('look').length).toBeGreaterThan(30);
    const deleting = await check([tracing(request('DELETE', '/rpc'))], { accept });
    expect(deleting.found).toEqual(['error read-writes look']);
  });
});

describe('an innocent read', () => {
  test.each([
    ['a search by POST', request('POST', '/api/search')],
    ['a GraphQL query', request('POST', '/graphql', { graphql: 'query' })],
    ['a blocked beacon', request('POST', '/collect', { kind: 'beacon', failure: 'failed' })],
    ['a cache', { storage: [{ area: 'local', key: 'results-cache' }] }],
  ])('may make %s', async (_, trace) => {
    expect((await check([read('count', () => 1), tracing(trace)])).found).toEqual([]);
  });

  test('is not blamed for timestamps, counters and random picks in other answers', async () => {
    let [tick, state] = [0, 7];
    const coin = () => (state = (state * 48271) % 0x7fffffff) % 2;
    const { found } = await check([
      read('clock', () => `It is ${new Date(1e12 + 1000 * Math.floor(tick / 7)).toISOString()}`),
      read('status', () => ({ requestNumber: tick++, updatedAt: Math.floor(tick / 9), up: true })),
      read('tip', () => ({ tip: coin() ? 'Tea' : 'Coffee' })),
      tracing({}),
    ]);
    expect(found).toEqual([]);
  });

  test('is not blamed for what a navigation changes', async () => {
    const where = read('where', () => host.frames()[0].url);
    const search = guarded(({ q }) => host.update({ url: `https://shop.example/?q=${q}` }));
    const host = fakeHost([where, read('search', search, QUERY)]);
    expect((await check(host)).found).toEqual([]);
  });
});

describe('dry runs and keys', () => {
  const inputSchema = takes({ idempotencyKey: { type: 'string' }, dryRun: { type: 'boolean' } }, [
    'idempotencyKey',
  ]);

  function shop({ previews = true, remembers = true, listed = true, answer = (id) => ({ id }) }) {
    const refunds = new Map();
    let total = 0;
    const refund = ({ idempotencyKey: key, dryRun }, { did }) => {
      did(request('POST', '/refunds'));
      if (dryRun && previews) return 'would refund';
      if (!remembers || !refunds.has(key)) refunds.set(key, ++total);
      return answer(refunds.get(key));
    };
    const tools = [write('refund', refund, { inputSchema })];
    return check(listed ? [read('total', () => ({ total })), ...tools] : tools, { yes: true });
  }

  test('pass when the server gets both, and acts on neither', async () => {
    expect((await shop({})).found).toEqual([]);
  });

  test('a dry run that refunds is an error', async () => {
    const { found, findings } = await shop({ previews: false });
    expect(found).toEqual(['error dry-run-writes refund']);
    expect(findings[0].args).toMatchObject({ dryRun: true });
  });

  test('an ignored key is an error, and its finding repeats the call', async () => {
    const { found, findings } = await shop({ remembers: false });
    expect(found).toEqual(['error not-idempotent refund']);
    expect(findings[0].after).toEqual([{ tool: 'refund', arguments: findings[0].args }]);
  });

  test('without a read to show it, only a new id makes a repeat suspicious', async () => {
    const repeat = 'warning not-idempotent refund';
    expect((await shop({ listed: false, remembers: false })).found).toContain(repeat);
    expect((await shop({ listed: false })).found).not.toContain(repeat);
  });

  test('keys are fresh in each run, and findings are the same all the same', async () => {
    const [one, other] = [await shop({ remembers: false }), await shop({ remembers: false })];
    const keysOf = (run) => run.callsOf('refund').map((args) => args.idempotencyKey);
    expect(keysOf(one).filter((key) => keysOf(other).includes(key))).toEqual([]);
    expect(keysOf(one)).not.toContain(one.findings[0].args.idempotencyKey);
    const comparable = ({ findings }) =>
      findings.map((finding) => ({ ...finding, subject: undefined }));
    expect(comparable(one)).toEqual(comparable(other));
  });

  test('a dry run needs the approval of its tool', async () => {
    const { callsOf, gaps } = await check([write('refund', () => 'ok', { inputSchema })]);
    expect(callsOf('refund')).toEqual([]);
    expect(gaps).toEqual([
      {
        message: 'refund was skipped: it is a write, so it needs --yes.',
        tool: 'refund',
        intended: true,
      },
    ]);
  });
});

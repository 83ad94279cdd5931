import { expect, test, vi } from 'vitest';
import { Consent } from '../../../src/core/agent/consent.ts';
import { INPUT_JOBS } from '../../../src/core/runs/check/inputs/jobs.ts';
import { CHECK_LIMITS } from '../../../src/core/runs/check/options.ts';
import { timeLimited } from '../../../src/node/deadline.ts';
import { fakeHost } from '../../fakes/host.ts';
import { check, read, REFUSED, takes, write } from './support.ts';

const BY_ID = { inputSchema: takes({ orderId: { type: 'string' } }) };
const TEXT = { inputSchema: takes({ text: { type: 'string' } }) };

function whyUnapproved(tool, effect, url, flags) {
  const standing = new Consent({ ...flags, madeUp: true }).standing({ tool, effect, url });
  return typeof standing === 'string' ? standing : undefined;
}

test.each([
  ['http://localhost:3000', 'write', { yes: true }, undefined],
  ['file://', 'undeclared', { yes: true }, undefined],
  ['https://shop.example', 'read', {}, undefined],
  ['https://shop.example', 'write', { yes: true, named: ['t'] }, undefined],
  ['https://shop.example', 'write', { yes: true }, /needs --tool t on a site that is not/],
  ['https://shop.example', 'write', { named: ['t'] }, /needs --yes$/],
  ['http://localhost:3000', 'write', { yes: true, usersBrowser: true }, /your own browser/],
  ['http://localhost:3000', 'irreversible', { yes: true }, /needs --allow-irreversible$/],
  ['http://localhost:3000', 'unknown', { yes: true }, /needs --allow-irreversible$/],
])('on %s, a call of effect %s with %j is refused with %s', (origin, effect, flags, reason) => {
  const why = whyUnapproved({ name: 't', origin }, effect, `${origin}/page`, flags);
  expect(why).toEqual(reason && expect.stringMatching(reason));
});

test('a local frame in a remote page needs its tool named', () => {
  const tool = { name: 't', origin: 'http://localhost:3000' };
  expect(whyUnapproved(tool, 'write', 'https://shop.example/', { yes: true })).toMatch('--tool t');
});

test('ids come from the results of other tools, even with one tool picked', async () => {
  const get = ({ orderId }) => (orderId === 'x-91' ? null.total : REFUSED);
  const tools = [read('getOrder', get, BY_ID), read('listOrders', () => [{ id: 'x-91' }])];
  const { findings, tools: listed } = await check(tools, {
    only: ({ name }) => name === 'getOrder',
  });
  expect(findings).toMatchObject([{ rule: 'throws', args: { orderId: 'x-91' } }]);
  expect(listed.map(({ name }) => name)).toEqual(['getOrder']);
});

test('a read is tried again with the id that a write made, and its finding says how', async () => {
  let isMade = false;
  const get = ({ orderId }) => (isMade && orderId === 'o-7' ? 'x'.repeat(60_000) : REFUSED);
  const make = () => ((isMade = true), { orderId: 'o-7' });
  const { findings } = await check([read('getOrder', get, BY_ID), write('order', make)], {
    yes: true,
  });
  expect(findings).toMatchObject([{ tool: 'getOrder', after: [{ tool: 'order', arguments: {} }] }]);
});

test('a tool that never succeeded is a gap that was not intended', async () => {
  const { gaps } = await check([read('getOrder', () => 'No such order', BY_ID)]);
  expect(gaps).toEqual([
    {
      message: expect.stringMatching(/never succeeded, so it was barely checked.*No such order/),
      tool: 'getOrder',
    },
  ]);
});

test('a read gets its number of inputs, which depend on the seed alone', async () => {
  const run = async (seed) =>
    (await check([read('t', () => REFUSED, TEXT)], { seed })).callsOf('t');
  expect(await run(5)).toHaveLength(CHECK_LIMITS.inputs);
  expect(await run(5)).toEqual(await run(5));
  expect(await run(5)).not.toEqual(await run(6));
});

test('writes are announced before the first call, and their calls are capped', async () => {
  const names = Array.from({ length: 20 }, (_, n) => [
    `p${n}`,
    { type: 'integer', minimum: 5, examples: [9000] },
  ]);
  const inputSchema = takes(Object.fromEntries(names));
  const host = fakeHost([
    read('a', () => 1),
    write('w', ({ p1 }) => (p1 === 9000 ? 'saved' : REFUSED), { inputSchema }),
  ]);
  const announced = [];
  const onWrites = (writes) => announced.push([writes, host.calls.length]);
  const { callsOf, found } = await check(host, { yes: true, onWrites });
  expect(announced).toEqual([[['w'], 0]]);
  expect(callsOf('w').length).toBeGreaterThan(20);
  expect(callsOf('w').length).toBeLessThanOrEqual(CHECK_LIMITS.writeCalls);
  expect(found).toEqual(['warning accepts-invalid w']);
});

test('waiting forms, debugging tools and partly known tools are skipped, each with its reason', async () => {
  const host = fakeHost([
    { name: 'book', form: { autoSubmit: false, passwords: [] } },
    read('dump', () => 1, { annotations: { debugging: true } }),
    { name: 'early', annotations: { readOnlyHint: true }, partial: true },
  ]);
  expect((await check(host, { yes: true })).said).toEqual([
    expect.stringMatching(/^book was skipped: it is a form that waits/),
    expect.stringMatching(/^dump was skipped: it is a debugging tool/),
    expect.stringMatching(/^early was skipped: it has an unknown effect/),
  ]);
  expect(host.calls).toEqual([]);
  expect((await check(host, { only: ({ name }) => name === 'dump' })).callsOf('dump')).not.toEqual(
    [],
  );
});

function leavingPage() {
  const leave = () => {
    host.show([read('elsewhere', () => 1)], { url: 'https://shop.example/next', documentId: 'n' });
    return 'opened';
  };
  const tools = [
    read('open', (args) => (typeof args.text === 'string' ? leave() : REFUSED), TEXT),
    read('stay', () => null.id, TEXT),
  ];
  const host = fakeHost(tools);
  return { host, restore: async () => host.show(tools) };
}

test('the page is brought back after a tool leaves it, a few times for each tool', async () => {
  const { host, restore } = leavingPage();
  const { found, said, callsOf } = await check(host, { page: { restore } });
  expect(found).toEqual(['error throws stay']);
  expect(callsOf('open').length).toBeLessThanOrEqual(CHECK_LIMITS.restores + 2);
  expect(said).toContainEqual(
    expect.stringMatching(/^open got only \d+ calls: it leaves the page/),
  );
  expect(said).toContainEqual(expect.stringMatching(/appeared only after a call.*elsewhere/));
  expect(host.frames()[0].url).toBe('https://shop.example/');
});

test('a tool that stays listed on another route is called on the route where it was found', async () => {
  const search = () => {
    if (host.frames()[0].url.endsWith('/results')) return null.form;
    host.update({ url: 'https://shop.example/results' });
    return 'searched';
  };
  const tools = [write('search', search, TEXT)];
  const host = fakeHost(tools);
  const { found } = await check(host, {
    yes: true,
    page: { restore: async () => host.show(tools) },
  });
  expect(found).toEqual(['warning accepts-invalid search']);
});

test('a page that its user has left is not taken back', async () => {
  const host = fakeHost([
    read('first', () => host.show([], { url: 'https://mail.example/' }), TEXT),
  ]);
  const restore = vi.fn();
  const { said } = await check(host, { page: { restore, isUsersPage: true } });
  expect(restore).not.toHaveBeenCalled();
  expect(said).toEqual([expect.stringContaining('has since left')]);
});

test.each([
  ["City code. Example: 'RIO' for 'Rio de Janeiro'", 'RIO'],
  ['What to look for (e.g. dark roast, grinder)', 'dark roast'],
  ['The shop’s order, such as "A-17" or "B-2".', 'A-17'],
])('the description %j gives the input %j', async (description, value) => {
  const inputSchema = takes({ what: { type: 'string', description } });
  const find = read('find', ({ what }) => (what === value ? 'here' : REFUSED), { inputSchema });
  expect((await check([find], { inputs: 1 })).said).toEqual([]);
});

test('a tool that another has removed for good is a gap', async () => {
  const { said } = await check(leavingPage().host);
  expect(said).toContain('stay was skipped: it went away, and did not come back.');
});

test('a read that comes back as a write is not called again', async () => {
  const turn = () => (host.show([write('t', () => 'saved', TEXT)]), 'read');
  const host = fakeHost([read('t', turn, TEXT)]);
  expect((await check(host)).callsOf('t')).toHaveLength(1);
});

test('Stop ends the calls, keeps the findings, and names what is left', async () => {
  const stopper = new AbortController();
  const tools = [
    read('a', () => null.id),
    read('b', () => stopper.abort(), TEXT),
    read('c', () => 1, TEXT),
  ];
  const { found, said, callsOf } = await check(tools, { signal: stopper.signal });
  expect(found).toEqual(['error throws a']);
  expect([callsOf('b').length, callsOf('c').length]).toEqual([1, 0]);
  expect(said).toEqual(['The check was stopped before it had finished a, b, c.']);
});

test('a pattern that never finishes costs only its own tool', async () => {
  const text = { type: 'string', pattern: '^(a+)+$', examples: [`${'a'.repeat(50)}!`] };
  const { likelyInputs } = timeLimited(INPUT_JOBS, 200);
  const patient = timeLimited(INPUT_JOBS, 30_000);
  const jobs = {
    ...patient,
    likelyInputs: (schema, known) =>
      (schema.required ? likelyInputs : patient.likelyInputs)(schema, known),
  };
  const tools = [read('slow', () => 1, { inputSchema: takes({ text }) }), read('t', () => null.id)];
  const { found, said } = await check(tools, { jobs });
  expect(found).toEqual(['error throws t']);
  expect(said[0]).toMatch(/^slow was skipped: .*a pattern may never finish/);
});

test('a call that the page moved away from is sent again, and is not held against its value', async () => {
  const inputSchema = takes({ page: { enum: ['home', 'ledger'] } });
  const host = fakeHost([read('show', ({ page }) => (page ? { page } : REFUSED), { inputSchema })]);
  const call = host.call.bind(host);
  let ledgers = 0;
  host.call = async (tool, args, options) =>
    args.page === 'ledger' && ledgers++ < 2
      ? { kind: 'gone', unsent: true, note: 'The page moved.' }
      : call(tool, args, options);
  const { found, callsOf } = await check(host);
  expect(found).not.toContain('warning value-refused show');
  expect(callsOf('show')).toContainEqual({ page: 'ledger' });
});

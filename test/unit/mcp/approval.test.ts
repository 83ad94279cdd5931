import { describe, expect, test, vi } from 'vitest';
import { ERAS } from '../../support/mcp-client.ts';
import { bridged, reads } from './bridge.ts';

const properties = { idempotencyKey: { type: 'string' }, dryRun: { type: 'boolean' } };
const TOOLS = [
  reads('look'),
  { name: 'save', sideEffect: 'write' },
  { name: 'undeclared' },
  {
    name: 'pay',
    sideEffect: 'irreversible',
    inputSchema: { type: 'object', properties },
    execute: () => ({ total: 298 }),
  },
];
const YES = { action: 'accept', content: {} };

test.each([
  [{}, ['look']],
  [{ yes: true }, ['look', 'save', 'undeclared']],
  [{ yes: true, allowIrreversible: true }, ['look', 'save', 'undeclared', 'pay']],
])('the flags %o let %o run', async (flags, expected) => {
  const { call, host } = await bridged(TOOLS, { flags });
  for (const { name } of TOOLS) {
    const { isError, text } = await call(name, { dryRun: true });
    expect(isError && text.includes('--yes')).toBe(!expected.includes(name));
  }
  expect(host.calls.map(({ tool }) => tool)).toEqual(expected);
});

test("a client's idempotency key is kept, so that its retry is no second purchase", async () => {
  const { call, host } = await bridged(TOOLS, { flags: { yes: true, allowIrreversible: true } });
  await call('pay', { idempotencyKey: 'mine' });
  expect(host.calls[0].args).toEqual({ idempotencyKey: 'mine' });
});

describe.each(ERAS)('the user of a client of %s', (era) => {
  test('is asked about what the flags leave, each time, and sees what will run', async () => {
    const answer = vi.fn(() => YES);
    const { call, host } = await bridged(TOOLS, { era, answer, flags: { yes: true } });
    const args = { to: 'a\u202eb', idempotencyKey: 'k' };
    for (const name of ['look', 'save', 'pay', 'pay'])
      expect((await call(name, args)).isError).toBe(false);

    expect(answer).toHaveBeenCalledTimes(2);
    expect(answer.mock.calls[0][0].message).toMatch(
      /pay on https:\/\/shop.example.*cannot be undone[^]*a\\u202eb/,
    );
    expect(host.calls.slice(2)).toEqual([
      { tool: 'pay', args },
      { tool: 'pay', args },
    ]);
  });

  test('approves the very key that we fill in for a call without one', async () => {
    const answer = vi.fn(() => YES);
    const { call, host } = await bridged(TOOLS, { era, answer });
    await call('pay');
    expect(answer).toHaveBeenCalledOnce();
    expect(answer.mock.calls[0][0].message).toContain(host.calls[0].args.idempotencyKey);
  });

  test.each(['decline', 'cancel'])('can %s', async (action) => {
    const { call, host } = await bridged(TOOLS, { era, answer: () => ({ action }) });
    expect(await call('save')).toMatchObject({
      isError: true,
      text: expect.stringContaining('denied'),
    });
    expect(host.calls).toEqual([]);
  });

  test('can preview, and then still say no', async () => {
    const answer = vi
      .fn()
      .mockReturnValueOnce({ action: 'accept', content: { previewFirst: true } })
      .mockReturnValueOnce({ action: 'decline' });
    const { call, host } = await bridged(TOOLS, { era, answer });
    expect((await call('pay', { idempotencyKey: 'k' })).isError).toBe(true);
    expect(answer.mock.calls[1][0].message).toContain('{"total":298}');
    expect(host.calls).toEqual([{ tool: 'pay', args: { idempotencyKey: 'k', dryRun: true } }]);
  });

  test('is asked again if the page has changed since the question', async () => {
    const answer = vi
      .fn(() => ({ action: 'decline' }))
      .mockImplementationOnce(() => {
        served.host.show(TOOLS);
        return YES;
      });
    const served = await bridged(TOOLS, { era, answer });
    expect((await served.call('pay')).isError).toBe(true);
    expect(answer).toHaveBeenCalledTimes(2);
    expect(served.host.calls).toEqual([]);
  });
});

test('a yes counts once, and only for the call that was shown', async () => {
  const { client, host } = await bridged(TOOLS, { era: '2026', answer: () => YES });
  const send = (args, requestState) =>
    client.callTool(
      { name: 'save', arguments: args, requestState, inputResponses: { approval: YES } },
      { allowInputRequired: true },
    );

  const unasked = await send({ n: 1 }, undefined);
  const swapped = await send({ n: 2 }, unasked.requestState);
  expect(host.calls).toEqual([]);
  await send({ n: 2 }, swapped.requestState);
  await send({ n: 2 }, swapped.requestState);
  expect(host.calls).toEqual([{ tool: 'save', args: { n: 2 } }]);
});

describe.each(ERAS)('a client of %s', (era) => {
  const flags = { yes: true, allowIrreversible: true };

  test('that gave no key keeps ours when it repeats a call that it gave up on', async () => {
    const stop = new AbortController();
    const execute = vi.fn().mockImplementationOnce(() => new Promise(() => stop.abort()));
    const answer = vi.fn(() => YES);
    const { call, host, records } = await bridged([{ ...TOOLS[3], execute }], { era, answer });
    await expect(call('pay', { n: 1 }, { signal: stop.signal })).rejects.toThrow(/abort/i);
    await expect.poll(() => records.at(-1).outcome).toBe('cancelled');
    await call('pay', { n: 1 });
    await call('pay', { n: 1 });

    const [first, ...later] = host.calls.map(({ args }) => args.idempotencyKey);
    expect(later.map((key) => key === first)).toEqual([true, false]);
    const saysRepeat = answer.mock.calls.map(([{ message }]) => message.includes('is a repeat'));
    expect(saysRepeat).toEqual([false, true, false]);
  });

  test('cannot use a yes for one route on another', async () => {
    const answer = vi.fn(() => {
      served.host.update({ url: 'https://shop.example/#/b' });
      return YES;
    });
    const served = await bridged(TOOLS, { era, answer });
    await served.call('pay');
    expect(answer.mock.calls.map(([{ message }]) => /on (\S+)\?/.exec(message)[1])).toEqual([
      'https://shop.example/',
      'https://shop.example/#/b',
    ]);
    expect(served.host.calls).toHaveLength(1);
  });

  test('is told once that the page has changed behind its back', async () => {
    const { call, names, host } = await bridged(TOOLS, { era, flags });
    await names();
    host.update({ url: 'https://shop.example/b' });
    expect([(await call('pay')).text, host.calls]).toEqual([
      expect.stringMatching(/not sent.*now https:\/\/shop.example\/b/),
      [],
    ]);
    expect((await call('pay')).isError).toBe(false);
  });

  test('gets debugging tools, and is told of gaps in the list and in results', async () => {
    const { client, call, host } = await bridged(
      [{ ...reads('dump'), annotations: { debugging: true } }],
      { era },
    );
    host.update({ notices: ['Some were left out.'] });
    expect((await client.listTools())._meta['toolscope/gaps']).toEqual([
      { message: 'Some were left out.' },
    ]);
    expect((await call('dump')).text).toBe(
      'dump\nThe list of tools may be incomplete. Some were left out.',
    );
  });
});

import { expect, test, vi } from 'vitest';
import { listTools } from '../../src/core/tools/host.ts';
import { fakeHost, pipelineOn } from '../fakes/host.ts';

function setUp(...observers) {
  const host = fakeHost([{ name: 'tool', execute: () => 'done' }]);
  const settled = vi.fn(async () => true);
  host.settled = settled;
  const logged = [];
  const log = (record) => logged.push(record.note);
  const pipeline = pipelineOn(host, { observers, onRecord: log, onUpdate: log });
  const [tool] = listTools(host.frames());
  const call = (request = {}) => pipeline.call({ tool, args: {}, caller: 'user', ...request });
  return { host, settled, pipeline, logged, call };
}

const afterSettling = ({ host, settled }) => {
  const before = host.calls.length;
  return async (_, update) => {
    await settled();
    update((record) => ({ ...record, note: `${before} then ${host.calls.length}` }));
  };
};

test('the result comes at once, and an observer adds to it after the page has settled', async () => {
  const { host, pipeline, logged, call } = setUp(afterSettling);
  let settle;
  host.settled = () => new Promise((resolve) => (settle = resolve));
  const record = await call();
  expect(record).toMatchObject({ result: 'done', note: undefined });
  settle(true);
  expect(await pipeline.completed(record)).toMatchObject({ result: 'done', note: '0 then 1' });
  expect(logged).toEqual([undefined, '0 then 1']);
});

test.for([
  [true, 1],
  ['own', 0],
])(
  'settle: %s gives the complete record, and the page settles %i times',
  async ([settle, times]) => {
    const { settled, call } = setUp(afterSettling, afterSettling);
    expect((await call({ settle })).note).toBe('0 then 1');
    expect(settled).toHaveBeenCalledTimes(times);
  },
);

test('a call that is not sent is not observed', async () => {
  const observer = vi.fn();
  await setUp(observer).call({ confirm: async () => 'No.' });
  expect(observer).not.toHaveBeenCalled();
});

test('an observer that fails leaves the result, and says so', async () => {
  const { call } = setUp(() => () => Promise.reject(new Error('It broke.')));
  expect(await call({ settle: true })).toMatchObject({
    result: 'done',
    note: 'This record may be incomplete: It broke.',
  });
});

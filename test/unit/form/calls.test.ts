import { expect, test, vi } from 'vitest';
import { callFromForm, callsIn } from '../../../src/ui/features/form/calls.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';

// The panel's own pipeline validates in a worker, which Node lacks.
vi.mock('../../../src/ui/pipeline.ts', () => ({ pipelineFor: (_, { host }) => pipelineOn(host) }));

function setUp() {
  const answers = new Map();
  const host = fakeHost([
    { name: 'slow', execute: ({ n }) => new Promise((resolve) => answers.set(n, resolve)) },
  ]);
  const [tab, panel] = [{ host }, {}];
  const [tool] = host.frames()[0].tools;
  const call = (n, confirm = false) => callFromForm(panel, tab, { tool, args: { n }, confirm });
  return { host, answers, call, calls: () => callsIn(tab).getState() };
}

test('a slow call never takes the place of a later one', async () => {
  const { answers, call, calls } = setUp();
  const [first, second] = [call(1), call(2)];
  await expect.poll(() => answers.size).toBe(2);
  answers.get(2)('second');
  await second;
  expect(calls().map(({ record }) => record?.result)).toEqual([undefined, 'second']);
  answers.get(1)('first');
  expect(await first).toMatchObject({ result: 'first' });
  expect(calls().map(({ record }) => record.result)).toEqual(['second']);
});

test('a call that is not confirmed is not sent', async () => {
  const { host, call, calls } = setUp();
  const record = call(1, true);
  await expect.poll(() => calls()[0].question).toBeDefined();
  calls()[0].question.answer(false);
  expect(await record).toMatchObject({ outcome: 'denied' });
  expect(host.calls).toEqual([]);
});

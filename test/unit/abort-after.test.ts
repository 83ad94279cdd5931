import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { ProbedPage } from '../../src/core/calls/host/probed-page.ts';
import { abortAfter } from '../../src/core/tools/until.ts';

setFlagsFromString('--expose-gc');

async function collectGarbage() {
  // What a task has just made is kept until that task ends.
  await setImmediate();
  runInNewContext('gc')();
}

test('a wait for tools ends at its limit, even after a garbage collection', async () => {
  const page = new ProbedPage({ settleMs: 200 });
  // Its probe never speaks.
  page.setDocuments([
    { frameId: '0', documentId: 'a', url: 'https://shop.test/', origin: 'https://shop.test' },
  ]);
  const settled = page.settled();
  await collectGarbage();
  expect(await settled).toBe(false);
});

test('a stop ends a limit early, with its own reason', () => {
  const stopper = new AbortController();
  const limit = abortAfter(60_000, stopper.signal);
  expect(limit.aborted).toBe(false);
  stopper.abort('stopped');
  expect(limit.reason).toBe('stopped');
});

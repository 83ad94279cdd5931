import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { untilClosed } from '../../src/core/calls/host/close-tab.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a tab that closes, or has gone already, is asked once', async () => {
  const askAgain = vi.fn();
  await untilClosed(Promise.resolve(), askAgain);
  await untilClosed(Promise.reject(new Error('No such tab')), askAgain);
  await vi.runAllTimersAsync();
  expect(askAgain).not.toHaveBeenCalled();
});

test('a forgotten request is repeated until the tab closes', async () => {
  let close;
  const askAgain = vi
    .fn(async () => close())
    .mockRejectedValueOnce(new Error('The document has gone'));
  const closed = untilClosed(new Promise((resolve) => (close = resolve)), askAgain);
  await vi.runAllTimersAsync();
  await closed;
  expect(askAgain).toHaveBeenCalledTimes(2);
});

test('a tab that never closes is given up', async () => {
  const askAgain = vi.fn(() => new Promise(() => {}));
  const closed = untilClosed(new Promise(() => {}), askAgain);
  await vi.runAllTimersAsync();
  await expect(closed).resolves.toBeUndefined();
});

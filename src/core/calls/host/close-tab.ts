/** Longer than the time that Chromium gives a stuck page before it closes the tab anyway. */
const RETRY_MS = 1000;
const RETRIES = 10;

/**
 * Waits for a tab to close. Chromium forgets that request if a navigation commits at the same
 * moment, and then never answers it, so it is repeated. A tab that still stays is left open.
 */
export function untilClosed(
  closing: Promise<unknown>,
  askAgain: () => Promise<unknown>,
): Promise<void> {
  return new Promise((resolve) => {
    let retries = 0;
    const end = (): void => {
      clearInterval(timer);
      resolve();
    };
    const timer = setInterval(() => {
      if (retries++ < RETRIES) askAgain().catch(() => {});
      else end();
    }, RETRY_MS);
    closing.then(end, end);
  });
}

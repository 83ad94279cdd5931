import { setTimeout } from 'node:timers/promises';

const RESET_MS = 60_000;

/**
 * Holds something that is slow to start, such as a browser, for one test after another. `start`
 * gives an object with `reset()` and `close()`.
 */
export function share(start) {
  let starting;

  async function discard() {
    const started = await starting?.catch(() => {});
    starting = undefined;
    await started?.close();
  }

  return {
    /**
     * A fixture that closes it at the end of a scope. The thing itself is kept here and not in the
     * fixture, because each `test.extend` makes its own copy of a fixture.
     */
    closeAfter: (scope) => [
      async ({}, provide) => {
        await provide();
        await discard();
      },
      { scope, auto: true },
    ],

    /** Lends it to a test. One that fails may leave it in any state, so the next gets a new one. */
    async lend(task, provide) {
      let isClean = false;
      try {
        const thing = await (starting ??= start());
        await provide(thing);
        if (task.result.state === 'fail') return;
        // Nothing else limits a fixture's clean-up, so one that hung would hang the whole run.
        const late = setTimeout(RESET_MS, false, { ref: false });
        isClean = await Promise.race([thing.reset().then(() => true), late]);
      } finally {
        if (!isClean) await discard();
      }
    },
  };
}

import fc from 'fast-check';
import { expect } from 'vitest';
import { test } from './support/engine.ts';
import { ADD } from './support/site.ts';

/** Each pause resumes in another way, and so gives what follows to another owner. */
const PAUSES = ['none', 'microtask', 'timer', 'message', 'tick', 'confirmed'];

const PAGE = `<!doctype html><script>${ADD}
  const controllers = new Map();
  const ticks = [];
  setInterval(() => ticks.splice(0).forEach((work) => work()), 4);
  let confirmed;
  const change = (name, adds) => {
    controllers.get(name)?.abort();
    if (!adds) return;
    controllers.set(name, new AbortController());
    confirmed = add(name, undefined, controllers.get(name)).catch(() => {});
  };
  const pauses = {
    none: (work) => work(),
    microtask: (work) => queueMicrotask(work),
    timer: (work) => setTimeout(work),
    message(work) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => (port1.close(), work());
      port2.postMessage(0);
    },
    tick: (work) => ticks.push(work),
    confirmed: (work) => Promise.resolve(confirmed).then(work),
  };
  add('play', async ({ steps }) => {
    for (const { pause, name, adds } of steps) {
      if (pause === 'none') change(name, adds);
      else await new Promise((resolve) => pauses[pause](() => resolve(change(name, adds))));
    }
  });
</script>`;

const step = fc.record({
  pause: fc.constantFrom(...PAUSES),
  name: fc.constantFrom('a', 'b', 'c'),
  adds: fc.boolean(),
});
const calls = fc.array(fc.array(step, { minLength: 1, maxLength: 12 }), {
  minLength: 1,
  maxLength: 2,
});

test('however calls add and withdraw tools, the list ends as the browser’s', async ({ open }) => {
  const tab = await open(PAGE);
  const errors = [];
  tab.page.on('pageerror', (error) => errors.push(error));
  const property = fc.asyncProperty(calls, async (programs) => {
    const records = await Promise.all(
      programs.map((steps) => tab.call('play', { steps }, { settle: true })),
    );
    expect(records.map(({ outcome }) => outcome)).toEqual(programs.map(() => 'ok'));
    const listed = await tab.page.evaluate(
      'document.modelContext.getTools().then((tools) => tools.map(({ name }) => name).sort())',
    );
    expect(tab.names().toSorted()).toEqual(listed);
    expect(errors).toEqual([]);
  });
  await fc.assert(property, { seed: 20_301, numRuns: 40, endOnFailure: true });
});

import { setTimeout as pause } from 'node:timers/promises';
import { FLOOR } from './contenders.ts';

/* Sources of expressions for a page or a panel. Their processes and Node share this clock. */

export const NOW = '(performance.timeOrigin + performance.now())';

/** A message posted from inside a frame arrives once that frame is painted. */
export const AFTER_THIS_FRAME = `new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(${NOW});
  port2.postMessage(0);
})`;

export const NEXT_PAINT = `new Promise(requestAnimationFrame).then(() => ${AFTER_THIS_FRAME})`;

export const until = (condition) => `new Promise((resolve, reject) => {
  const limit = setTimeout(reject, 120000, new Error('The panel showed nothing within 120 s.'));
  const check = () => {
    if (!(${condition})) return;
    observer.disconnect();
    clearTimeout(limit);
    resolve();
  };
  const observer = new MutationObserver(check);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  check();
})`;

const paintedOnce = (condition) => `${until(condition)}.then(() => ${NEXT_PAINT})`;

/** Lets the last step's after-effects end. The odd part spreads samples over a frame's phases. */
export const rest = () => pause(250 + Math.random() * 17);

/** Takes samples, after one that is thrown away for running cold code. */
export async function repeat(times, takeSample) {
  const samples = [];
  for (let index = 0; index <= times; index++) samples.push(await takeSample(index));
  return samples.slice(1);
}

/**
 * From `act`, an expression in the page, to the panel's painted frame in which `condition` holds.
 * For the floor: to the page's own frame after it has awaited `act` and one `getTools()`.
 */
export async function timeToPanel({ contender, page, panel }, act, condition) {
  if (contender === FLOOR) {
    return timeInPage(page, `await ${act}; await document.modelContext.getTools()`);
  }
  await panel.evaluate(`void (window.painted = ${paintedOnce(condition())})`);
  await rest();
  const start = await page.evaluate(`{ const start = ${NOW}; ${act}; start }`);
  return (await panel.evaluate('window.painted')) - start;
}

/** From the start of some statements to the next painted frame of the same document. */
export async function timeInPage(page, statements) {
  await rest();
  return page.evaluate(`(async () => {
    const start = ${NOW};
    ${statements};
    return (await ${NEXT_PAINT}) - start;
  })()`);
}

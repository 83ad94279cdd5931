// Taken before the page's scripts run, which may replace them with fakes or wrappers.
export const { parse, stringify } = JSON;
export const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
export const setTimer = window.setTimeout.bind(window);
export const clearTimer = window.clearTimeout.bind(window);
export const microtask = window.queueMicrotask.bind(window);
export const now = performance.now.bind(performance);
const onFrame = window.requestAnimationFrame.bind(window);

/** Runs in a later task. Unlike a timer, it is not held back in a background tab. */
export function nextTask(): Promise<void> {
  return scheduler.postTask(() => {});
}

/** After the next paint, or soon where the page is not being painted. */
export function nextPaint(): Promise<void> {
  if (document.hidden) return nextTask();
  return new Promise<unknown>((resolve) => {
    onFrame(resolve);
    setTimer(resolve, 50);
  }).then(nextTask);
}

/** For work that can wait until the user has seen a change. A hidden panel never paints. */
export function afterPaint(): Promise<void> {
  return new Promise((resolve) => {
    const frame = requestAnimationFrame(() => {
      void scheduler.postTask(resolve, { priority: 'background' });
    });
    setTimeout(() => {
      cancelAnimationFrame(frame);
      resolve();
    }, 100);
  });
}

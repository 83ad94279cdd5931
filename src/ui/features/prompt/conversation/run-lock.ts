/*
 * A panel holds a Web Lock while its run lasts, and the browser releases it if the panel closes. So
 * another window can tell a run that is still going from one that was interrupted.
 */

const lockName = (runId: string): string => `prompt-run ${runId}`;

// Node 20, which runs the unit tests, has no locks.
const locks = (): LockManager | undefined => globalThis.navigator?.locks;

export async function holdingRun(runId: string, run: () => Promise<void>): Promise<void> {
  await (locks()?.request(lockName(runId), run) ?? run());
}

export async function isRunHeld(runId: string): Promise<boolean> {
  const snapshot = await locks()?.query();
  const isTheRun = ({ name, mode }: LockInfo): boolean =>
    name === lockName(runId) && mode === 'exclusive';
  return snapshot?.held?.some(isTheRun) ?? false;
}

export async function runEnded(runId: string): Promise<void> {
  await locks()?.request(lockName(runId), { mode: 'shared' }, () => {});
}

import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { BrowserContext } from 'playwright-core';

/** After this, the end of the process kills the browser. */
const GRACE_MS = 10_000;

export async function closeChrome(context: BrowserContext): Promise<void> {
  await Promise.race([context.close().catch(() => {}), setTimeout(GRACE_MS, 0, { ref: false })]);
}

let latest: Promise<BrowserContext> | undefined;

/** Lets Chrome save its profile and clear its own files before Ctrl+C or a kill ends the process. */
export function closeOnSignal(launching: Promise<BrowserContext>): void {
  if (!latest) for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end);
  latest = launching;
}

function end(signal: NodeJS.Signals): void {
  const status = 128 + constants.signals[signal];
  // What fails because the browser closes is no news to the user.
  process.stdout.write = process.stderr.write = () => true;
  void latest?.then(closeChrome, () => {}).then(() => process.exit(status));
}

import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { BrowserContext } from 'playwright-core';

/** After this, the end of the process kills the browser. */
const GRACE_MS = 10_000;

export async function closeChrome(context: BrowserContext): Promise<void> {
  await Promise.race([context.close().catch(() => {}), setTimeout(GRACE_MS, 0, { ref: false })]);
}

let latest: Promise<BrowserContext> | undefined;
const handlers = new Set<() => unknown>();

/** Lets Chrome save its profile and clear its own files before Ctrl+C or a kill ends the process. */
export function closeOnSignal(launching: Promise<BrowserContext>): void {
  handleSignals();
  latest = launching;
}

/** Lets a command write its last report before a signal ends the process. Gives the way to undo it. */
export function onInterrupt(handler: () => unknown): () => void {
  handleSignals();
  handlers.add(handler);
  return () => handlers.delete(handler);
}

/** Unlike death by a signal, an exit takes child processes along, even one stuck in a loop. */
export function handleSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.off(signal, end).on(signal, end);
}

async function end(signal: NodeJS.Signals): Promise<void> {
  const reports = [...handlers].map(async (handler) => handler());
  handlers.clear();
  await Promise.race([Promise.allSettled(reports), setTimeout(GRACE_MS, 0, { ref: false })]);
  const flushed = new Promise((resolve) => process.stdout.write('', resolve));
  // Whatever fails because the browser closes is no news to the user.
  process.stdout.write = process.stderr.write = () => true;
  await Promise.race([flushed, setTimeout(1000)]);
  await latest?.then(closeChrome, () => {});
  process.exit(128 + constants.signals[signal]);
}

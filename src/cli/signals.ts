import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';

/** How long a command has for its last report. */
const GRACE_MS = 10_000;

const handlers = new Set<() => unknown>();
const closers = new Set<() => unknown>();
let signalStatus: number | undefined;

/** After a signal, its handler ends the process, once everything has closed. */
export function isInterrupted(): boolean {
  return signalStatus !== undefined;
}

/** Closes something, such as a browser, before a signal ends the process. Gives the way to undo it. */
export function closeOnSignal(close: () => unknown): () => void {
  handleSignals();
  closers.add(close);
  return () => closers.delete(close);
}

/** Lets a command write its last report before a signal ends the process. Gives the way to undo it. */
export function onInterrupt(handler: () => unknown): () => void {
  handleSignals();
  handlers.add(handler);
  return () => handlers.delete(handler);
}

/** Unlike death by a signal, an exit takes child processes along, even one stuck in a loop. */
function handleSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.off(signal, end).on(signal, end);
}

async function end(signal: NodeJS.Signals): Promise<void> {
  signalStatus ??= 128 + constants.signals[signal];
  const reports = [...handlers].map(async (handler) => handler());
  handlers.clear();
  await Promise.race([Promise.allSettled(reports), setTimeout(GRACE_MS, 0, { ref: false })]);
  const flushed = new Promise((resolve) => process.stdout.write('', resolve));
  // Whatever fails because the browser closes is no news to the user.
  process.stdout.write = process.stderr.write = () => true;
  await Promise.race([flushed, setTimeout(1000)]);
  const closing = Promise.allSettled([...closers].map(async (close) => close()));
  await Promise.race([closing, setTimeout(GRACE_MS)]);
  process.exit(signalStatus);
}

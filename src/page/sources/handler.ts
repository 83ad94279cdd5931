import { LIMITS } from '../../core/base/limits.ts';
import { clip } from '../../core/base/text.ts';
import { apply, msSince, now, parse, stringify } from '../builtins.ts';
import type { Catalog, Entry, PageCall } from '../catalog.ts';
import { isThenable } from '../intercept.ts';
import { returned, threw } from '../outcomes.ts';

export type Handler = (...args: unknown[]) => unknown;

/** What a tool's own code did, before the browser made text or a generic error of it. */
export type RealEnd = { value: unknown } | { thrown: unknown };

export function executionOf(end: RealEnd): ReturnType<typeof returned> {
  return 'value' in end ? returned(end.value) : threw(end.thrown);
}

/** Runs a handler and tells how it ended, while its caller gets just what it would have got. */
export function watchRun(run: () => unknown, onEnd: (end: RealEnd) => void): unknown {
  let result: unknown;
  try {
    result = run();
  } catch (thrown) {
    onEnd({ thrown });
    throw thrown;
  }
  if (!isThenable(result)) {
    onEnd({ value: result });
    return result;
  }
  // One `then` only: a lazy thenable, such as a query builder, does its work on each.
  return Promise.resolve(result).then(
    (value) => (onEnd({ value }), value),
    (thrown: unknown) => {
      onEnd({ thrown });
      throw thrown;
    },
  );
}

export function inputText(input: unknown): string {
  try {
    return stringify(input) ?? '{}';
  } catch {
    return '"[arguments that JSON cannot carry]"';
  }
}

/** Starts the clock on another agent's call. Gives `undefined` while nobody listens. */
export function observeCall(
  catalog: Catalog,
  entry: Entry,
  input: unknown,
): ((end: RealEnd, note?: string) => void) | undefined {
  if (!catalog.onOtherCall) return undefined;
  const args = clip(inputText(input), LIMITS.argumentsSize);
  const startedAt = now();
  return (end, note) => {
    const durationMs = msSince(startedAt);
    const execution = note ? { kind: 'returned' as const, note } : executionOf(end);
    catalog.onOtherCall?.({ entry, args, execution, durationMs });
  };
}

/** Calls a handler that no browser API stands in front of. */
export async function callDirectly(
  handler: Handler,
  self: unknown,
  call: PageCall,
): Promise<unknown> {
  // The older API gave handlers this way to ask their user.
  const requestUserInteraction = (ask: () => unknown): unknown => ask();
  const client = { signal: call.signal, requestUserInteraction };
  return call.during(() => apply(handler, self, [parse(call.args), client]));
}

export function endWith(call: PageCall, result: Promise<unknown>): void {
  void result.then(returned, threw).then((execution) => call.end(execution));
}

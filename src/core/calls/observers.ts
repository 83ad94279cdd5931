import { messageOf } from '../base/errors.ts';
import type { ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import type { CallRecord, CallStart } from './record.ts';
import type { Json, Problem } from '../base/json/value.ts';

export interface ObserverContext {
  call: CallStart;
  tool: Tool;
  host: ToolHost;
  validate: (schema: Json, value: Json) => Promise<Problem[]>;
  signal: AbortSignal;
  /** The caller waits only for the call's own work, and not for the whole page. */
  quick: boolean;
  /** Waits for the page to settle, once for all observers. Does nothing for a quick call. */
  settled: () => Promise<void>;
}

/** Changes the call's record. Returning the same record changes nothing. */
export type Update = (change: (record: CallRecord) => CallRecord) => void;

/** Starts just before a call is sent. The function that it returns runs once the call has ended. */
export type Observer = (
  context: ObserverContext,
) => ((record: CallRecord, update: Update) => Promise<void>) | undefined;

/** Starts the observers. The function that it returns lets them complete the call's record. */
export function startObservers(
  observers: readonly Observer[],
  context: ObserverContext,
): (record: CallRecord, onUpdate: (record: CallRecord) => void) => Promise<CallRecord> {
  const started = observers.flatMap((observer) => observer(context) ?? []);
  return async (ended, onUpdate) => {
    let latest = ended;
    const update: Update = (change) => {
      const changed = change(latest);
      if (changed !== latest) onUpdate((latest = changed));
    };
    // An observer that fails must not lose the call's result.
    const noteFailure = (error: unknown): void =>
      update((record) => {
        const note = `${record.note ?? ''} This record may be incomplete: ${messageOf(error)}`;
        return { ...record, note: note.trim() };
      });
    await Promise.all(started.map((finish) => finish(ended, update).catch(noteFailure)));
    return latest;
  };
}

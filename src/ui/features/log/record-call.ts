import { createStore, type StoreApi } from 'zustand';
import type { CallRecord, CallStart } from '../../../core/calls/record.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { interrupted, toEntry, type LogEntry } from '../../../core/calls/log/entry.ts';
import { learnLogin } from '../../../core/calls/call-secrets.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import type { ToolHost } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { afterPaint } from '../../waits.ts';
import { loadMasker } from '../secrets/masker.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { createPresence } from '../../presence.ts';
import { CallLog } from './call-log.ts';

export const logOf: (panel: Panel) => CallLog = perPanel((panel) => {
  const log = new CallLog(LIMITS, new BroadcastChannel('toolscope-log'), createPresence());
  log.state.subscribe(({ failure }, before) => {
    // The Log tab says so itself, for as long as it lasts.
    if (!failure || before.failure || panel.place.getState().view === 'log') return;
    panel.alert.setState(`Calls still work, but they are not being saved: ${failure}`);
  });
  return log;
});

/** The id of the call that is selected in the Log tab. With none, the tab shows the newest. */
export const selectionOf: (panel: Panel) => StoreApi<string | undefined> = perPanel(() =>
  createStore<string | undefined>(() => undefined),
);

/** Logs a call that waits for approval, or that is sent, so that closing the panel does not lose it. */
export async function recordStart(
  panel: Panel,
  call: CallStart,
  tool: Tool,
  sent: boolean,
): Promise<void> {
  const masker = await loadMasker(panel);
  await logOf(panel).begin(toEntry(interrupted(call, sent), tool, masker));
}

/** The latest record of each call that is about to be written. */
const unwritten = new Map<string, CallRecord>();

/** Logs a call that has ended, whoever made it. */
export async function recordCall(
  panel: Panel,
  host: ToolHost,
  record: CallRecord,
  tool: Tool,
): Promise<void> {
  if (panel.place.getState().view !== 'log') selectionOf(panel).setState(undefined);
  await logOf(panel).add([await latestEntry(panel, record, tool, host)]);
}

/** Logs what has been added to a call's record. Changes that come together are written once. */
export async function recordUpdate(panel: Panel, record: CallRecord, tool: Tool): Promise<void> {
  if (unwritten.has(record.id)) unwritten.set(record.id, record);
  else await logOf(panel).update(await latestEntry(panel, record, tool));
}

async function latestEntry(
  panel: Panel,
  record: CallRecord,
  tool: Tool,
  host?: ToolHost,
): Promise<Masked<LogEntry>> {
  unwritten.set(record.id, record);
  await afterPaint();
  const masker = await loadMasker(panel);
  if (host) await learnLogin(masker, host);
  const latest = unwritten.get(record.id) ?? record;
  unwritten.delete(record.id);
  return toEntry(latest, tool, masker);
}

import { createStore, type StoreApi } from 'zustand';
import { isTelling, type Password } from '../../../core/calls/passwords.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { LIMITS } from '../../../core/limits.ts';
import { toEntry } from '../../../core/log/entry.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { afterPaint } from '../../after-paint.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { CallLog } from './call-log.ts';

const REMEMBERED_PASSWORDS = 20;

export const logOf: (panel: Panel) => CallLog = perPanel((panel) => {
  const log = new CallLog(LIMITS, new BroadcastChannel('toolscope-log'));
  log.state.subscribe(({ failure }, before) => {
    // The Log tab says so itself, for as long as it lasts.
    if (!failure || before.failure || panel.place.getState().view === 'log') return;
    panel.alert.setState(`Calls still work, but they are not being saved: ${failure}`);
  });
  return log;
});

/** The id of the call that the user has turned to in the Log tab. With none, it shows the newest. */
export const selectionOf: (panel: Panel) => StoreApi<string | undefined> = perPanel(() =>
  createStore<string | undefined>(() => undefined),
);

/** A later call may echo one, or find it in the address where a form left it. In memory only. */
const recentPasswordsOf = perPanel((): Password[] => []);

/** Takes every call that ends, whoever made it. */
export async function recordCall(panel: Panel, record: CallRecord, tool: Tool): Promise<void> {
  if (panel.place.getState().view !== 'log') selectionOf(panel).setState(undefined);
  await afterPaint();
  const recent = recentPasswordsOf(panel);
  const { entry, passwords } = toEntry(record, tool, recent);
  recent.unshift(...passwords.filter(isTelling).slice(0, REMEMBERED_PASSWORDS));
  recent.splice(REMEMBERED_PASSWORDS);
  await logOf(panel).add([entry]);
}

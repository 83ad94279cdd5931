import { redactRecord } from '../../../core/calls/passwords.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import type { Exact } from '../../../core/evals/exact.ts';
import { caseFromCalls, caseFromConversation } from '../../../core/evals/new-case.ts';
import type { PastCall, PastTurn } from '../../../core/evals/new-case.ts';
import type { Panel } from '../../panel.ts';
import { workspaceOf } from './workspace.ts';

/** Adds a case that expects these calls of the log, in the order in which they were made. */
export function saveCallsAsEval(panel: Panel, records: readonly CallRecord[]): Promise<void> {
  const calls = records.toSorted((a, b) => a.startedAt - b.startedAt).map((record) => ({ record }));
  return add(panel, caseFromCalls(calls), calls[0]);
}

/** Adds a case that expects the calls of the last turn, after the earlier turns as history. */
export function saveConversationAsEval(panel: Panel, turns: readonly PastTurn[]): Promise<void> {
  const [first] = turns.at(-1)!.steps.flatMap(({ calls }) => calls);
  return add(panel, caseFromConversation(turns), first);
}

async function add(panel: Panel, fields: Exact, first: PastCall | undefined): Promise<void> {
  const workspace = workspaceOf(panel);
  await workspace.file.loaded;
  // The calls may have led away from the page on which the first one can be made.
  const began = first?.record && redactRecord({}, first.record).record.url;
  const shown = panel.services.tabs.active.getState()?.host.frames()[0]?.url;
  if (workspace.entries.length === 0 && began && began !== shown) {
    workspace.file.setState({ startUrl: began });
  }
  await workspace.attempt(() => workspace.addCase(fields));
  panel.place.setState({ view: 'evals' });
}

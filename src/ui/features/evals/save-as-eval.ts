import type { CallRecord } from '../../../core/calls/record.ts';
import type { Exact } from '../../../core/evals/exact.ts';
import {
  caseFromCalls,
  caseFromConversation,
  type PastTurn,
} from '../../../core/evals/new-case.ts';
import type { Panel } from '../../panel.ts';
import { workspaceOf } from './workspace.ts';

/** Adds a case that expects these calls of the log, in the order in which they were made. */
export function saveCallsAsEval(panel: Panel, records: readonly CallRecord[]): Promise<void> {
  return add(panel, caseFromCalls(records.map((record) => ({ record }))));
}

/** Adds a case that expects the calls of the last turn, after the earlier turns as history. */
export function saveConversationAsEval(panel: Panel, turns: readonly PastTurn[]): Promise<void> {
  return add(panel, caseFromConversation(turns));
}

async function add(panel: Panel, fields: Exact): Promise<void> {
  const workspace = workspaceOf(panel);
  await workspace.file.loaded;
  await workspace.attempt(() => workspace.addCase(fields));
  panel.place.setState({ view: 'evals' });
}

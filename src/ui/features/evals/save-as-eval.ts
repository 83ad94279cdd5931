import type { CallRecord } from '../../../core/calls/record.ts';
import { startingAt } from '../../../core/runs/evals/file/case-url.ts';
import type { ExactObject } from '../../../core/runs/evals/file/exact.ts';
import {
  callsIn,
  caseFromCalls,
  caseFromConversation,
} from '../../../core/runs/evals/file/new-case.ts';
import { wasMade, type PastCall, type PastTurn } from '../../../core/runs/evals/file/new-case.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { originOf } from '../../../core/base/sites.ts';
import { count } from '../../../core/base/text.ts';
import { loadMasker } from '../secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import { workspaceOf } from './workspace.ts';

const UNFINISHED = 'The model had not finished, so the case may lack its later calls.';

/** Adds a case that expects these calls of the log, in the order in which they were made. */
export function saveCallsAsEval(panel: Panel, records: readonly CallRecord[]): Promise<void> {
  const calls = records.toSorted((a, b) => a.startedAt - b.startedAt).map((record) => ({ record }));
  return add(panel, calls, (masker) => caseFromCalls(calls, masker));
}

/** Adds a case that expects the call which repeats a recorded task, on the page where that was done. */
export function saveTaskAsEval(panel: Panel, record: CallRecord, page: string): Promise<void> {
  const calls = [{ record: { ...record, url: page } }];
  const content = `${record.tool.replace(/[\W_]+/g, ' ')}: ${JSON.stringify(record.args)}`;
  return add(
    panel,
    calls,
    (masker) => ({
      ...caseFromCalls(calls, masker),
      messages: [{ role: 'user', type: 'message', content: masker.text(content) }],
    }),
    { warning: 'Reword its request as a user would put it.' },
  );
}

/**
 * Adds a case that expects the calls of the last turn, after the earlier turns as history. `page` is
 * where the conversation is now, which is where a turn without calls took place.
 */
export function saveConversationAsEval(
  panel: Panel,
  turns: readonly PastTurn[],
  page?: string,
): Promise<void> {
  const last = turns.at(-1)!;
  // A model's final reply is one without calls.
  const warning = last.steps.at(-1)?.calls.length ? UNFINISHED : undefined;
  return add(panel, callsIn(last), (masker) => caseFromConversation(turns, masker), {
    warning,
    page,
  });
}

async function add(
  panel: Panel,
  calls: readonly PastCall[],
  makeCase: (masker: Masker) => ExactObject,
  { warning, page = '' }: { warning?: string; page?: string } = {},
): Promise<void> {
  const workspace = workspaceOf(panel);
  const [masker] = await Promise.all([loadMasker(panel), workspace.file.loaded]);
  await workspace.attempt(() => {
    const fields = makeCase(masker);
    const shown = panel.services.tabs.active.getState()?.host.frames()[0]?.url ?? '';
    // The calls may have led away from the page on which the first one can be made.
    const began = calls[0]?.record?.url ?? page;
    if (workspace.entries.length === 0 && began && originOf(began) !== originOf(shown)) {
      workspace.file.setState({ startUrl: masker.text(began) });
    }
    const target = workspace.file.getState().startUrl.trim() || shown;
    workspace.addCase(startingAt(fields, began, target, masker));
    const unmade = calls.filter((call) => !wasMade(call)).length;
    const leftOut = unmade > 0 && `The case leaves out ${count(unmade, 'call')} that did not run.`;
    workspace.place.setState({ notice: [leftOut, warning].filter(Boolean).join(' ') || undefined });
  });
  panel.place.setState({ view: 'evals' });
}

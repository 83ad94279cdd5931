import { createStore } from 'zustand';
import { asDryRun } from '../../../core/calls/conventions.ts';
import { mayHaveActed, type CallRecord } from '../../../core/calls/record.ts';
import { ownValue } from '../../../core/base/json/value.ts';
import { afterUsingKey, keyOf, readDraft, type Draft } from '../../../core/calls/form/draft.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { askAboutWrites } from '../approvals/held-writes.ts';
import { callFromForm } from './calls.ts';
import { draftsOf } from './drafts.ts';

/** `anyway` skips validation. */
export type RunMode = 'run' | 'preview' | 'anyway';

/** Whether the calls from the form pause at each write. */
export const holdsWrites = perPanel(() => createStore(() => false));

export async function runDraft(
  panel: Panel,
  { tab, tool, draft, mode }: { tab: Tab; tool: Tool; draft: Draft; mode: RunMode },
): Promise<CallRecord> {
  const { value = {}, unreadable } = readDraft(draft);
  const args = mode === 'preview' ? asDryRun(value) : value;
  const key = ownValue(args, 'dryRun') === true ? undefined : keyOf(args);
  const isRetry = key === draft.unansweredKey;
  const drafts = draftsOf(panel);
  const update = (change: (current: Draft) => Draft): void => {
    drafts.edit(tool, change(drafts.of(tool).getState().draft ?? draft));
    drafts.save();
  };

  const record = await callFromForm(panel, tab, {
    tool,
    args,
    inexact: unreadable,
    skipValidation: mode === 'anyway',
    confirm: mode !== 'preview' && panel.effectOf(tool) === 'irreversible',
    ask: holdsWrites(panel).getState() ? askAboutWrites(panel, tool, args) : undefined,
    // The key is stored first, because the panel may close before the answer comes.
    onPhase(phase) {
      if (key && phase === 'running') update((current) => ({ ...current, unansweredKey: key }));
    },
  });

  // A retry that fails, perhaps with "already in progress", tells nothing about the first call.
  const isOpen = mayHaveActed(record) || (isRetry && record.outcome !== 'ok');
  if (key && !isOpen && drafts.of(tool).getState().draft?.unansweredKey === key) {
    update((current) =>
      record.sent && !record.unsubmitted
        ? afterUsingKey(tool, { ...current, unansweredKey: undefined }, args)
        : { ...current, unansweredKey: undefined },
    );
  }
  return record;
}

import { asDryRun } from '../../../core/calls/conventions.ts';
import type { CallRecord, Outcome } from '../../../core/calls/record.ts';
import { ownValue } from '../../../core/json/value.ts';
import { afterUsingKey, readDraft, type Draft } from '../../../core/schema/form/draft.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { callFromForm } from './calls.ts';
import { draftsOf } from './drafts.ts';

/** `anyway` skips validation. */
export type RunMode = 'run' | 'preview' | 'anyway';

/** After any other outcome the tool may or may not have acted, and the same key makes a retry safe. */
const ANSWERED: Outcome[] = ['ok', 'error', 'threw'];

export async function runDraft(
  panel: Panel,
  { tab, tool, draft, mode }: { tab: Tab; tool: Tool; draft: Draft; mode: RunMode },
): Promise<CallRecord> {
  const { value = {}, unreadable } = readDraft(draft);
  const args = mode === 'preview' ? asDryRun(value) : value;
  const record = await callFromForm(panel, tab, {
    tool,
    args,
    inexact: unreadable,
    skipValidation: mode === 'anyway',
    confirm: mode !== 'preview' && panel.effectOf(tool) === 'irreversible',
  });

  if (ANSWERED.includes(record.outcome) && ownValue(args, 'dryRun') !== true) {
    const drafts = draftsOf(panel);
    const current = drafts.of(tool).getState().draft ?? draft;
    const next = afterUsingKey(tool, current, args);
    if (next !== current) drafts.edit(tool, next);
  }
  return record;
}

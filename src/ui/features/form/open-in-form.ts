import { mayHaveActed, type CallEnd } from '../../../core/calls/record.ts';
import type { Json } from '../../../core/base/json/value.ts';
import { keyOf } from '../../../core/calls/form/draft.ts';
import { entryOf } from '../../../core/calls/form/entry.ts';
import type { ToolChoice } from '../../../core/tools/same-tool.ts';
import type { Panel } from '../../panel.ts';
import { draftsOf } from './drafts.ts';

/**
 * Shows a tool's form with the arguments of an earlier call. They get a fresh `idempotencyKey`,
 * unless `end` says that the call may have acted.
 */
export function openInForm(panel: Panel, choice: ToolChoice, args: Json, end?: CallEnd): void {
  const unansweredKey = end && mayHaveActed(end) ? keyOf(args) : undefined;
  draftsOf(panel).offer(choice, { entry: entryOf(args), ownKey: unansweredKey, unansweredKey });
  panel.showTool(choice);
}

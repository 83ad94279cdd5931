import type { Json } from '../../../core/json/value.ts';
import { entryOf } from '../../../core/schema/form/entry.ts';
import type { Panel, ToolChoice } from '../../panel.ts';
import { draftsOf } from './drafts.ts';

/** Shows a tool's form with these arguments, and a fresh `idempotencyKey` if the tool takes one. */
export function openInForm(panel: Panel, choice: ToolChoice, args: Json): void {
  draftsOf(panel).offer(choice, entryOf(args));
  panel.showTool(choice);
}

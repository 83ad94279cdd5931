import type { Frame } from '../tools/host.ts';
import type { Refusal, Tool } from '../tools/tool.ts';
import type { ToolsFile } from '../tools/tools-file.ts';
import { mergeActions, type Markup, type MarkupElement } from './markup.ts';

export interface LintedFrame {
  id: string;
  origin: string;
  tools: readonly Tool[];
  refusals: readonly Refusal[];
  elements?: readonly MarkupElement[];
}

/** What the rules about a whole target see. */
export interface LintedPage {
  frames: readonly LintedFrame[];
  /** The `data-agent-action` values. Absent where they cannot be known, as for a module. */
  actions?: readonly string[];
  baseline?: ToolsFile;
}

/** `markup` is by frame id, and absent for a target that has none. */
export function toLintedPage(
  frames: readonly Frame[],
  markup?: ReadonlyMap<string, Markup>,
): LintedPage {
  return {
    frames: frames.map((frame) => ({ ...frame, elements: markup?.get(frame.id)?.elements })),
    actions: markup && mergeActions([...markup.values()].map(({ actions }) => actions)),
  };
}

export function toolsOf({ frames }: LintedPage): Tool[] {
  return frames.flatMap((frame) => frame.tools);
}

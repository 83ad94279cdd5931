import type { Frame } from '../../tools/host.ts';
import type { Tool } from '../../tools/tool.ts';
import type { ToolsFile } from '../../tools/tools-file.ts';
import type { MarkupElement } from './markup.ts';

export interface LintedFrame extends Frame {
  elements?: readonly MarkupElement[];
  /** The origin-trial tokens of its markup, and of its response if `allTokensKnown`. */
  trialTokens?: readonly string[];
  allTokensKnown?: boolean;
  /** The origins of its external scripts. */
  scriptOrigins?: readonly string[];
}

/** What a page did when it was loaded with a `modelContext` that has only `registerTool`. */
export interface BareLoad {
  tools: string[];
  errors: readonly string[];
}

/** What the rules about a whole target see. */
export interface LintedPage {
  frames: readonly LintedFrame[];
  /** The `data-agent-action` values. Absent where they are not known, as for a module. */
  actions?: readonly string[];
  baseline?: ToolsFile;
  /** The ids of the clients whose limits apply. */
  clients?: readonly string[];
  bareLoad?: BareLoad;
  /** The target is still being read, so no rule may report something as missing yet. */
  pending?: boolean;
  /** A part of the target was not read, so what is missing may be in that part. */
  incomplete?: boolean;
}

export function toolsOf({ frames }: LintedPage): Tool[] {
  return frames.flatMap((frame) => frame.tools);
}

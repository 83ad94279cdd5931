import type { Frame } from '../../../core/tools/host.ts';

/** Reads the markup of a tab's trusted frames. */
export interface MarkupAccess {
  /** The frames' `data-agent-action` values, for a saved contract. */
  actions(tabId: number, frames: readonly Frame[]): Promise<string[]>;
}

import type { Markup } from '../../../core/lint/markup.ts';
import type { Frame } from '../../../core/tools/host.ts';

/** Reads the markup of a tab's trusted frames. */
export interface MarkupAccess {
  /** The frames' `data-agent-action` values, for a saved contract. */
  actions(tabId: number, frames: readonly Frame[]): Promise<string[]>;
  collect(tabId: number, frame: Frame): Promise<Markup>;
  /** Resolves once the frame's document differs from the last `collect`. */
  changed(tabId: number, frame: Frame): Promise<void>;
  /** Highlights a collected element in the page. False if it has gone, or is not drawn. */
  highlight(tabId: number, frame: Frame, key: number): Promise<boolean>;
}

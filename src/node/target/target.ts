import type { Frame as BrowserFrame } from 'playwright-core';
import type { Frame, ToolHost } from '../../core/tools/host.ts';

export type TargetKind = 'page' | 'module' | 'file';

/** What a `<target>` on the command line names, opened. */
export interface Target {
  kind: TargetKind;
  host: ToolHost;
  /** Starts over for an eval case, in a new tab or a new copy of the module. */
  fresh(): Promise<ToolHost>;
  /** For a page: Playwright's handle on one of the host's frames. */
  browserFrame?(frame: Frame): BrowserFrame | undefined;
  /** For a file of tools: the `data-agent-action` values that it lists. */
  actions?: string[];
  close(): Promise<void>;
}

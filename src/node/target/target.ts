import type { MarkupHost } from '../../core/runs/lint/read-markup.ts';
import type { GotoOptions } from '../types.ts';

export type TargetKind = 'page' | 'module' | 'file';

/** What a `<target>` on the command line names, opened. */
export interface Target {
  kind: TargetKind;
  host: MarkupHost;
  /** For a file of tools: the `data-agent-action` values that it lists. */
  actions?: string[];
  /** Starts over, in a new tab or a new copy of the module. */
  restart(url?: string, options?: GotoOptions): Promise<void>;
  /** Another copy that runs beside this one, and closes with it. */
  fork(options: ForkOptions): Promise<Target>;
  close(): Promise<void>;
}

export interface ForkOptions extends GotoOptions {
  /** By default the target's own address. */
  url?: string;
  /**
   * Gives it cookies and storage of its own. Where the session `sharesStorage`, only `always` does,
   * with a copy of them. `copy` starts it with a copy in any session.
   */
  isolated?: boolean | 'always' | 'copy';
  /** False leaves the tab blank, for a later `goto`. */
  load?: boolean;
  /** In a `copy`, submits the forms that wait for their user. */
  submit?: boolean;
  /** In a `copy`, runs in each document before its own scripts. */
  initScript?: () => void;
}

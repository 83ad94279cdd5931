import type { CallRequest } from '../core/calls/pipeline.ts';
import type { Masker } from '../core/secrets/masker.ts';
import type { StorageState } from './stored-login.ts';
import type { CallOptions, OpenOptions } from './types.ts';

/** The library's options, and those that only Toolscope's own commands pass. */
export interface SessionOptions extends OpenOptions {
  /** The path on which the first load should end, if not the one asked for. */
  redirectsTo?: string;
  /** False leaves the tab blank, for a later `goto`. */
  load?: boolean;
  /** Learns the session's credentials and each call's secrets. By default the session has its own. */
  masker?: Masker;
  /** A login that is kept in memory, in the place of `storageState`. */
  login?: StorageState;
  /** Gets what a module of kit tools prints. */
  onOutput?: (text: string) => void;
  /** Whether the user has accepted that a tool's calls seem to write, as the config can. */
  acceptsWrites?: (tool: string, severity: 'error' | 'warning') => boolean;
}

/** A session shares them with its forks. */
export interface TargetOptions extends SessionOptions {
  masker: Masker;
  loadTimeout: number;
  /** The reads that have tried to write, by `toolKey`. */
  caught: Set<string>;
}

export interface ToolCallOptions
  extends
    CallOptions,
    Pick<CallRequest, 'inexact' | 'onPhase' | 'onUpdate' | 'settle' | 'limitWaiting'> {
  /** The session ends after this call, so a rehearsal may have its page if that is ours alone. */
  isLast?: boolean;
}

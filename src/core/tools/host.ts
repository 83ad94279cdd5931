import type { Json } from '../base/json/value.ts';
import type { Guarding, HostGuard } from './guarding.ts';
import type { Dialog, Trace } from './trace.ts';
import type { Refusal, Tool } from './tool.ts';

export type FrameStatus =
  /** Trusted, and its probe has not reported yet. */
  | 'connecting'
  | 'ready'
  | 'untrusted'
  /** A page that the browser keeps extensions out of. */
  | 'restricted'
  /** The page failed to load, or its process crashed. */
  | 'broken'
  /** Its probe is of another release, and only a reload replaces it. */
  | 'outdated';

/** Whether the browser's own API is there, or why not. */
export const API_STATES = ['on', 'off', 'insecure', 'blocked'] as const;
export type ApiState = (typeof API_STATES)[number];

export interface Frame {
  /** Stays the same when the frame navigates. */
  id: string;
  /** Differs for each document that the frame shows. */
  documentId: string;
  isTop: boolean;
  url: string;
  origin: string;
  status: FrameStatus;
  api?: ApiState;
  /** The probe came after the page's scripts: real errors and extra fields need a reload. */
  late?: boolean;
  /** The document has not finished loading, so more tools may come. */
  loading?: boolean;
  /** The HTTP status that the document came with, where it is known. */
  httpStatus?: number;
  /** The page looked for `navigator.modelContext`, and found none. */
  soughtOldApi?: boolean;
  /** Its first uncaught errors, which may explain an empty list. */
  errors?: readonly string[];
  /** What the document was still doing when a wait for its tools reached the time limit. */
  busy?: readonly string[];
  /** Sorted by name. Empty unless the status is `ready`. */
  tools: readonly Tool[];
  refusals: readonly Refusal[];
  /** What the user should know about this frame's list, such as a limit that was passed. */
  notices: readonly string[];
}

export interface ThrownError {
  name: string;
  message: string;
  stack?: string;
  cause?: ThrownError;
  /** The inner errors of an `AggregateError`. */
  errors?: ThrownError[];
  /** The error's other own fields, such as `code`. */
  fields?: { [name: string]: Json };
}

/** How a call ended in the page, before it is classified. */
export type Execution = {
  /** The error that the browser gave its caller, where that hides what really happened. */
  agentError?: string;
  note?: string;
  /** It is certain that the tool's own code never ran. */
  unsent?: boolean;
  /** A form was filled in, but never submitted. */
  unsubmitted?: boolean;
  dialogs?: Dialog[];
} &
  /**
   * `failure` is one that the text does not show: an HTTP status, or a part that was cut off.
   * `caught` is what the handler threw, where a wrapper returned a failure in its place.
   */
  (
    | { kind: 'returned'; text?: string; failure?: ThrownError; caught?: ThrownError }
    /** The tool's own code threw. */
    | { kind: 'threw'; error: ThrownError }
    /** Nothing threw, but there is no result: for example, the browser refused the call. */
    | { kind: 'failed'; error: ThrownError }
    | { kind: 'gone' | 'cancelled' }
  );

/** A call that another agent made. */
export interface ObservedCall {
  tool: Tool;
  args: Json;
  execution: Execution;
  durationMs: number;
}

/** Follows what one call does. */
export interface CallWatch {
  /** It sees only some of what a call does, so an empty trace says nothing. */
  isPartial?: boolean;
  /** What has been seen so far. */
  trace(): Trace;
  /** Waits, within a time limit, for the requests and timers that the call left running. */
  ownWorkEnded(signal: AbortSignal): Promise<void>;
  /** Stops, and gives the whole trace, which also says how the tools and the address changed. */
  close(): Trace;
  /** Gives the listener the whole trace again, each time that a write is held after `close`. */
  onLate?(listener: (trace: Trace) => void): void;
}

export interface HostCallOptions {
  /** The call's id, as it was given to `watch`. */
  id?: string;
  /** Answers the call's own dialogs with Cancel, without showing them. */
  dismissDialogs?: boolean;
  /** Aborts the call in the page. The promise may then stay open: the pipeline does not wait. */
  signal: AbortSignal;
  /** True once a form is filled and waits for its user, false again once it is submitted. */
  onWaiting?: (waiting: boolean) => void;
  /** Absent where every request may leave. */
  guarding?: Guarding;
  /** The requests that the user knows to be reads, as lines of the config's `readRequests`. */
  readRequests?: readonly string[];
  /** The call was approved for the page as it is now, and must not run on another route. */
  staysOnRoute?: boolean;
}

/** A cookie, a header, or something in a page's storage. A record of IndexedDB is JSON text. */
export interface StoredValue {
  name: string;
  value: string;
  /** It may as well be the app's own data, whose ids must stay readable. */
  mayBeData?: boolean;
}

export interface TypedPassword {
  password: string;
  /** The call that was under way. */
  callId?: string;
}

/** A place that has tools: a tab, a Playwright page, or a kit module. */
export interface ToolHost {
  /** The top frame first; empty once the tab has closed. The same array until something changes. */
  frames(): readonly Frame[];
  subscribe(listener: () => void): () => void;
  /** For the call pipeline alone. */
  call(tool: Tool, args: Json, options: HostCallOptions): Promise<Execution>;
  /** Starts to trace the call with this id. A `quick` trace ends with the call's own work. */
  watch?(id: string, options: { quick: boolean }): CallWatch;
  /** Absent where the host has no page to guard. */
  readonly guard?: HostGuard;
  /** The addresses of the app's scripts, in all frames. */
  scripts?(): Promise<string[]>;
  /** The HTML of the document at this address, as the browser got it. No request is sent for it. */
  html?(url: string): Promise<string | undefined>;
  /** The cookies and stored values of the trusted frames, for the masker alone. */
  stored?(): Promise<StoredValue[]>;
  /** The texts that the trusted frames show. */
  texts?(): Promise<string[]>;
  /** What has been typed into password controls since the last time, for the masker alone. */
  takeTyped?(): TypedPassword[];
  /** Waits until no more tools are on their way. False: it gave up, and `Frame.busy` says on what. */
  settled(signal?: AbortSignal): Promise<boolean>;
}

export function listTools(frames: readonly Frame[]): Tool[] {
  return frames.flatMap((frame) => frame.tools);
}

/** A host that is a real page, where other agents call tools too. */
export interface PageHost extends ToolHost {
  onObservedCall(listener: (call: ObservedCall) => void): () => void;
  /** Outlines the places that a call changed. False if none of them is in the page any more. */
  highlightChanges(callId: string): Promise<boolean>;
}

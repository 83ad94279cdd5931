import * as v from 'valibot';
import type { Orders } from '../guard/outgoing.ts';
import { isJsonObject, nestsDeeperThan, type JsonObject } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Release } from '../../tools/guarding.ts';
import { API_STATES, type ThrownError } from '../../tools/host.ts';
import { TOOL_SOURCES } from '../../tools/tool.ts';
import {
  DIALOG,
  OUTGOING,
  PAGE_CHANGE,
  REFUSAL,
  SENT_REQUEST,
  STORAGE_WRITE,
  TRACED_ERROR,
} from '../trace/schema.ts';

export interface CallSettings {
  /** A `full` trace goes on until `end-trace`. Any other ends with the call's own work. */
  trace?: 'quick' | 'full';
  dismissDialogs?: boolean;
  /** Absent where every request may leave. */
  orders?: Orders;
  readRequests?: readonly string[];
  /** The call is not made if the document's address is no longer this one. */
  url?: string;
}

/** What a host asks of the probe in one document. */
export type HostMessage =
  /** Start over: say hello, send every tool, and then each change. */
  | { type: 'listen' }
  /** Nobody listens any more. */
  | { type: 'quiet' }
  /** The last `tools` message is dealt with. Changes gather in the probe until then. */
  | { type: 'ack' }
  | ({ type: 'call'; id: string; toolId: string; args: string } & CallSettings)
  | { type: 'end-trace'; id: string }
  /** The host wants no more of this call. It also frees a form whose navigation has ended. */
  | { type: 'cancel'; id: string }
  /** The run of guarded calls has ended. While `marks`, the network's guard is still up. */
  | { type: 'stand-down'; marks: boolean }
  /** A call that may write is about to be made, in this document or in another of its tab. */
  | { type: 'unguarded-call' }
  /** The user has decided on a held request. */
  | { type: 'release'; question: number; release: Release }
  | (Question & { id: string });

/** The host's whole wait: how much of it has passed, and how long it may take. */
export interface SettleTimes {
  waitedMs: number;
  limitMs: number;
}

export type Question =
  /** Answer once the document is quiet, or else in time, with what it is still doing. */
  | ({ type: 'settle'; afterRequests: boolean } & SettleTimes)
  /** Hold the writes that no call is known to have made, and answer once that has begun. */
  | { type: 'guard'; orders: Orders; isSuspect?: boolean }
  /** Answer once the timers that guarded calls have set for the next seconds have fired. */
  | { type: 'late-work' }
  /** Keep rehearsals from the profile's storage and from other sites, or answer why that cannot be. */
  | { type: 'seal' }
  /** Answer with the texts that the document shows. */
  | { type: 'texts' }
  /** Answer with the document's JSON-LD. */
  | { type: 'linked-data' }
  /** Answer with the document's cookies and stored values, among which is any login. */
  | { type: 'stored' }
  /** Outline what a call changed, and answer whether any of it is still there. */
  | { type: 'highlight'; call: string }
  /** Answer with the document's HTML, if the browser has it in its cache. */
  | { type: 'html'; url: string }
  /** Answer with the addresses of the scripts that the document has loaded. */
  | { type: 'scripts' }
  /** Answer whether the document's latest navigation was stopped or replaced before its response. */
  | { type: 'interrupted' };

const text = (max: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(max));
const list = <T>(item: v.GenericSchema<T>, max: number): v.GenericSchema<T[]> =>
  v.pipe(
    v.custom<T[]>((items) => Array.isArray(items) && items.length <= max),
    v.array(item),
  );
const id = text(64);
const prose = text(LIMITS.errorSize);

const registration = {
  registeredAt: v.optional(prose),
  registeredBy: v.optional(list(prose, LIMITS.stackFrames)),
};

const wireTool = v.object({
  id,
  source: v.picklist(TOOL_SOURCES),
  /** JSON text, so that one tool's size is known, and its faults stay its own. */
  descriptor: text(LIMITS.descriptorSize),
  problem: v.optional(prose),
  partial: v.optional(v.boolean()),
  isPolyfillOnly: v.optional(v.boolean()),
  otherFields: v.optional(list(text(LIMITS.fieldName), LIMITS.otherFields)),
  ...registration,
  form: v.optional(v.object({ autoSubmit: v.boolean(), passwords: list(prose, 1000) })),
});

/** Spelt out level by level, so that a forged chain of causes cannot overflow the stack. */
function thrownError(depth: number): v.GenericSchema<ThrownError> {
  const inner = depth > 0 ? thrownError(depth - 1) : v.never();
  const areFields = (fields: unknown): boolean =>
    isJsonObject(fields) && !nestsDeeperThan(fields, LIMITS.descriptorDepth);
  return v.object({
    name: prose,
    message: prose,
    stack: v.optional(prose),
    cause: v.optional(inner),
    errors: v.optional(list(inner as v.GenericSchema<ThrownError>, LIMITS.errorParts)),
    fields: v.optional(v.custom<JsonObject>(areFields)),
  });
}

const error = thrownError(LIMITS.errorDepth);
const flag = v.optional(v.boolean());
const aside = {
  agentError: v.optional(prose),
  note: v.optional(prose),
  unsent: flag,
  unsubmitted: flag,
};
const execution = v.variant('kind', [
  v.object({
    kind: v.literal('returned'),
    text: v.optional(text(LIMITS.resultSize)),
    failure: v.optional(error),
    caught: v.optional(error),
    ...aside,
  }),
  v.object({ kind: v.literal('threw'), error, ...aside }),
  v.object({ kind: v.literal('failed'), error, ...aside }),
  v.object({ kind: v.literal('gone'), ...aside }),
  v.object({ kind: v.literal('cancelled'), ...aside }),
]);

const tracePart = v.variant('kind', [
  /** A later part with the same `index` replaces it. */
  v.object({
    kind: v.literal('request'),
    index: v.number(),
    request: SENT_REQUEST,
    leavesPage: flag,
  }),
  v.object({ kind: v.literal('error'), error: TRACED_ERROR }),
  v.object({ kind: v.literal('dialog'), dialog: DIALOG }),
  v.object({ kind: v.literal('storage'), write: STORAGE_WRITE }),
  v.object({ kind: v.literal('refusal'), refusal: REFUSAL }),
  /** It replaces the last. Without `page`, no text changed but something else may have. */
  v.object({ kind: v.literal('page'), page: v.optional(PAGE_CHANGE) }),
  /** Whether this call, or something else, changed a tool or (with no tool) navigated. */
  v.object({ kind: v.literal('change'), tool: v.optional(prose), isOwn: v.boolean() }),
  /** The call looked for something in a made-up answer that was not there. */
  v.object({ kind: v.literal('missed') }),
  /** Something was left out. */
  v.object({ kind: v.literal('full') }),
  /** The call's own work has ended, but for any timers that are too long to wait for. */
  v.object({ kind: v.literal('done'), hasTimers: v.boolean() }),
]);

const probeMessage = v.variant('type', [
  // The one message whose shape must stay the same in every release.
  v.object({ type: v.literal('hello'), protocol: v.number() }),
  v.object({
    type: v.literal('tools'),
    added: list(wireTool, LIMITS.toolsPerTab),
    removed: list(id, LIMITS.toolsPerTab),
    /** Tools held back by the limit. */
    omitted: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
    refusals: list(
      v.object({
        name: prose,
        reason: prose,
        duplicate: v.boolean(),
        ...registration,
      }),
      LIMITS.refusalsPerFrame,
    ),
    notices: list(prose, 10),
    api: v.picklist(API_STATES),
    late: v.boolean(),
    loading: v.boolean(),
    httpStatus: v.optional(v.number()),
    soughtOldApi: flag,
    errors: v.optional(list(prose, LIMITS.pageErrors)),
    /** `window.name`, by which a form's `target` finds the frame. */
    name: prose,
    /** See `FramePlace`. */
    position: text(1000),
  }),
  v.object({ type: v.literal('waiting'), id }),
  v.object({ type: v.literal('submitted'), id, target: prose }),
  /** The submitted form navigates, so the call's result is in another document. */
  v.object({ type: v.literal('navigated'), id }),
  v.object({ type: v.literal('ended'), id, execution }),
  v.object({ type: v.literal('trace'), id, part: tracePart }),
  /** `call` is the id of the call to blame. With `question`, the request waits for a `release`. */
  v.object({
    type: v.literal('held'),
    request: v.optional(SENT_REQUEST),
    /** In a rehearsal, the request as it would have left. */
    whole: v.optional(OUTGOING),
    write: v.optional(STORAGE_WRITE),
    call: v.optional(id),
    question: v.optional(v.number()),
  }),
  /** A request that the user let go has been answered. */
  v.object({
    type: v.literal('released'),
    question: v.number(),
    answer: v.pick(SENT_REQUEST, ['status', 'responseBody', 'durationMs']),
  }),
  /** What the document's password controls hold, and the calls that are under way. */
  v.object({
    type: v.literal('typed'),
    passwords: list(prose, LIMITS.traceParts),
    calls: v.array(id),
  }),
  /** A guarded call has handed work to a worker or a frame, where the probe cannot follow it. */
  v.object({ type: v.literal('delegated'), call: id }),
  v.object({ type: v.literal('user-acted') }),
  v.object({
    type: v.literal('answer'),
    id,
    execution: v.optional(execution),
    busy: v.optional(list(prose, 10)),
    /** The document's path, query and fragment. The host only waits for the browser to confirm it. */
    route: v.optional(prose),
    scripts: v.optional(list(prose, LIMITS.scripts)),
    interrupted: flag,
    obstacle: v.optional(prose),
    texts: v.optional(list(prose, LIMITS.pageTexts)),
    highlighted: flag,
    html: v.optional(text(LIMITS.resultSize)),
    stored: v.optional(
      list(v.object({ name: prose, value: prose, mayBeData: flag }), LIMITS.storedValues),
    ),
  }),
  v.object({
    type: v.literal('observed'),
    tool: wireTool,
    args: text(LIMITS.argumentsSize),
    execution,
    durationMs: v.pipe(v.number(), v.minValue(0), v.maxValue(2 ** 31)),
  }),
]);

export type TracePart = v.InferOutput<typeof tracePart>;
export type WireTool = v.InferOutput<typeof wireTool>;
export type ProbeMessage = v.InferOutput<typeof probeMessage>;
export type GuardMessage = Extract<
  ProbeMessage,
  { type: 'held' | 'released' | 'delegated' | 'user-acted' }
>;
export type ToolsMessage = Extract<ProbeMessage, { type: 'tools' }>;

/** A page can forge any of these, so `undefined` stands for whatever is not one. */
export function readProbeMessage(value: unknown): ProbeMessage | undefined {
  const result = v.safeParse(probeMessage, value, { abortEarly: true });
  return result.success ? result.output : undefined;
}

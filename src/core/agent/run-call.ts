import { notSent } from '../calls/classify.ts';
import type { Policy } from '../calls/gate.ts';
import type { CallingPipeline, ChosenCall } from '../calls/pipeline.ts';
import type { CallEnd, CallRecord } from '../calls/record.ts';
import { nearest } from '../base/nearest.ts';
import { listTools, type Frame } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import type { OfferedTool } from './offer.ts';
import { pageChange, pageChanged } from '../calls/page-change.ts';
import { callWithKey } from './keyed-call.ts';
import type { AgentCall } from './step.ts';
import type { UnconfirmedCalls } from './unconfirmed.ts';

interface CallContext {
  pipeline: CallingPipeline;
  policy: Policy;
  caller: ChosenCall['caller'];
  signal: AbortSignal;
  unconfirmed: UnconfirmedCalls;
  /** The tools that exist by now, whether or not they are offered. */
  current: readonly OfferedTool[];
  isOffered: (tool: Tool) => boolean;
  /** The page as the model saw it. */
  seen: readonly Frame[];
  /** The page as the earlier calls of this reply left it. Any later change is not the model's doing. */
  expected: readonly Frame[];
  /** The page that the run was on before something other than its calls changed it. */
  movedFrom?: string;
  /** The user has refused an earlier call of this reply. */
  followsRefusal: boolean;
  onChange: (change: Pick<AgentCall, 'tool' | 'phase'>) => void;
}

/** Models also use the real name of an aliased tool, which they read in descriptions. */
export function findOffered(offered: readonly OfferedTool[], name: string): Tool | undefined {
  const found =
    offered.find((each) => each.name === name) ?? offered.find(({ tool }) => tool.name === name);
  return found?.tool;
}

/** Runs one call of a reply, on the page as the calls before it have left it. */
export async function runCall(call: AgentCall, context: CallContext): Promise<CallRecord> {
  const { pipeline, policy, caller, signal, unconfirmed, current, seen, expected } = context;
  const { asked, tool: meant } = call;
  const tool = meant
    ? successorOf(
        meant,
        current.map((each) => each.tool),
      )
    : findOffered(current, asked.name);
  const change = pageChange(expected, pipeline.host.frames(), meant ?? tool);
  if (!tool) {
    const missing = meant ? GONE : unknownTool(asked.name, context);
    return unsent(call, context, change ? pageChanged(change) : missing);
  }
  if (!context.isOffered(tool)) return unsent(call, context, switchedOff(asked.name));

  const isRead = pipeline.effectOf(tool) === 'read';
  return callWithKey(pipeline, {
    policy,
    tool,
    args: asked.args,
    inexact: asked.problems,
    caller,
    signal,
    settle: true,
    unconfirmed,
    refusal: change ? pageChanged(change) : isRead ? undefined : writeRefusal(call, tool, context),
    movedFrom: isRead ? undefined : (context.movedFrom ?? pageChange(seen, expected, tool)?.from),
    onPhase: (phase) => context.onChange({ phase, tool }),
  });
}

/** Whether the user refused this call, by denying it or by switching its tool off. */
export function wasRefused(record: CallRecord | undefined): boolean {
  return record?.outcome === 'denied' || record?.error?.name === SWITCHED_OFF;
}

/**
 * A page may register a tool again between calls. A tool of another frame or site does not match.
 */
function successorOf(meant: Tool, tools: readonly Tool[]): Tool | undefined {
  return tools.find(
    ({ name, frameId, origin }) =>
      name === meant.name && frameId === meant.frameId && origin === meant.origin,
  );
}

function writeRefusal(call: AgentCall, tool: Tool, context: CallContext): CallEnd | undefined {
  const { followsRefusal, seen, expected } = context;
  if (followsRefusal) return SKIPPED;
  // An earlier call may change a tool's description. After a navigation, that means a different
  // tool.
  const hasMoved = pageChange(seen, expected, tool) !== undefined;
  const known = hasMoved ? call.tool : successorOf(tool, listTools(expected));
  return known && known.description !== tool.description ? REWORDED : undefined;
}

const SWITCHED_OFF = 'SwitchedOff';
const GONE = notSent('gone', 'The page no longer has this tool, so it was not called.');
const REWORDED = notSent(
  'gone',
  'The tool’s description has changed since it was offered, so the call was not sent. Read it again first.',
);
const SKIPPED: CallEnd = {
  outcome: 'denied',
  sent: false,
  error: {
    name: 'Skipped',
    message: 'Not sent, because an earlier call of the same reply was not allowed.',
  },
};

function switchedOff(name: string): CallEnd {
  const message = `${name} is switched off, so it was not called. Do not use another tool in its place.`;
  return { outcome: 'invalid', sent: false, error: { name: SWITCHED_OFF, message } };
}

function unknownTool(name: string, { current, isOffered }: CallContext): CallEnd {
  const near = nearest(
    name,
    current.map((each) => each.name),
  );
  // If the model meant a tool that is switched off, the next nearest one would mislead it.
  const advice =
    near && isOffered(findOffered(current, near)!)
      ? `Did you mean ${near}?`
      : 'Only the tools that you are offered now can be called.';
  const message = `The page has no tool named ${name}. ${advice}`;
  return { outcome: 'invalid', sent: false, error: { name: 'UnknownTool', message } };
}

/** The record of a call to a tool that does not exist. */
function unsent({ asked, tool }: AgentCall, context: CallContext, end: CallEnd): CallRecord {
  const top = context.pipeline.host.frames()[0];
  return {
    id: crypto.randomUUID(),
    startedAt: Date.now(),
    caller: context.caller,
    url: top?.url ?? '',
    origin: tool?.origin ?? top?.origin ?? '',
    tool: tool?.name ?? asked.name,
    source: tool?.source ?? 'imperative',
    schemaHash: '',
    effect: tool ? context.pipeline.effectOf(tool) : 'write',
    args: asked.args,
    ...end,
    durationMs: 0,
  };
}

import { notSent } from '../calls/classify.ts';
import type { CallPhase } from '../calls/pipeline.ts';
import type { CallEnd, Caller, CallRecord } from '../calls/record.ts';
import { nearest } from '../nearest.ts';
import type { Tool } from '../tools/tool.ts';
import type { AgentCall } from './step.ts';
import type { OfferedTool } from './offer.ts';
import { callUnderPolicy, type AgentPipeline, type Policy } from './policy.ts';

interface CallContext {
  pipeline: AgentPipeline;
  policy: Policy;
  caller: Caller;
  signal: AbortSignal;
  /** The tools that exist by now. */
  current: readonly OfferedTool[];
  onPhase: (phase: CallPhase, tool: Tool) => void;
}

/** Models also use the real name of an aliased tool, which they read in descriptions. */
export function findOffered(offered: readonly OfferedTool[], name: string): Tool | undefined {
  const found =
    offered.find((each) => each.name === name) ?? offered.find(({ tool }) => tool.name === name);
  return found?.tool;
}

/** Runs one call of a reply, on the page as the calls before it have left it. */
export async function runCall(call: AgentCall, context: CallContext): Promise<CallRecord> {
  const { pipeline, policy, caller, signal, current, onPhase } = context;
  const { asked, tool: meant } = call;
  const tool = meant ? successorOf(meant, current) : findOffered(current, asked.name);
  if (!tool) return unsent(call, context, meant ? GONE : unknownTool(asked.name, current));
  return callUnderPolicy(pipeline, policy, {
    tool,
    args: asked.args,
    inexact: asked.problems,
    caller,
    signal,
    settle: true,
    onPhase: (phase) => onPhase(phase, tool),
  });
}

/** A page may register a tool anew between two calls. Another frame's or site's is not the same. */
function successorOf(meant: Tool, current: readonly OfferedTool[]): Tool | undefined {
  return current.find(
    ({ tool }) =>
      tool.name === meant.name && tool.frameId === meant.frameId && tool.origin === meant.origin,
  )?.tool;
}

const GONE = notSent('gone', 'The page no longer has this tool, so it was not called.');

function unknownTool(name: string, current: readonly OfferedTool[]): CallEnd {
  const near = nearest(
    name,
    current.map((each) => each.name),
  );
  const advice = near ? `Did you mean ${near}?` : 'Use one of the tools that you are offered now.';
  const message = `The page has no tool named ${name}. ${advice}`;
  return { outcome: 'invalid', sent: false, error: { name: 'UnknownTool', message } };
}

/** The record of a call that had no tool to go to. */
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

import { withFreshKey } from '../calls/conventions.ts';
import type { Proposal } from '../calls/gate.ts';
import type { CallingPipeline, ChosenCall } from '../calls/pipeline.ts';
import type { CallRecord } from '../calls/record.ts';
import { isJsonObject, ownValue, type Json } from '../base/json/value.ts';
import { parameterOf } from '../tools/schema/parameters.ts';
import { isOnSamePage, type UnconfirmedCalls } from './unconfirmed.ts';

interface KeyedCall extends Omit<ChosenCall, 'repeat'> {
  /** Keeps the caller's own idempotency key, if it gave one: a client repeats a call with it. */
  keepKey?: boolean;
  /** The caller's earlier calls that may have acted. This call's outcome is recorded there. */
  unconfirmed?: UnconfirmedCalls;
}

/** Calls a tool for a model, an eval or an MCP client, with an idempotency key of our own. */
export async function callWithKey(pipeline: CallingPipeline, call: KeyedCall): Promise<CallRecord> {
  const record = await pipeline.call({ ...call, ...withKey(pipeline, call) });
  call.unconfirmed?.note(record);
  return record;
}

/** The arguments with their idempotency key: the caller's, that of the call they repeat, or a new one. */
function withKey(
  { host, effectOf }: CallingPipeline,
  { tool, args: given, keepKey, unconfirmed }: KeyedCall,
): { args: Json; repeat?: Proposal['repeat'] } {
  // In a read, a key only looks something up.
  if (effectOf(tool) === 'read' || !isJsonObject(given)) return { args: given };
  const url = host.frames()[0]?.url ?? '';
  const hasOwnKey = keepKey && ownValue(given, 'idempotencyKey') !== undefined;
  const fresh = hasOwnKey ? given : withFreshKey(tool, given);
  const earlier = unconfirmed?.find({ url, origin: tool.origin, tool: tool.name, args: given });
  if (!earlier) return { args: fresh };
  if (!isOnSamePage(earlier, { url })) {
    return { args: fresh, repeat: { keepsKey: false, otherPage: earlier.url } };
  }

  const key = parameterOf(tool, 'idempotencyKey') && ownValue(earlier.args, 'idempotencyKey');
  if (key === undefined) return { args: fresh, repeat: { keepsKey: false } };
  const args = hasOwnKey ? given : { ...given, idempotencyKey: key };
  return { args, repeat: { keepsKey: args.idempotencyKey === key } };
}

import type { Policy } from '../agent/policy.ts';
import type { CallRequest, Pipeline } from '../calls/pipeline.ts';
import type { CallRecord } from '../calls/record.ts';
import { listTools, type ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import { until } from '../tools/until.ts';
import type { RunJob } from './jobs.ts';
import { EVAL_LIMITS } from './limits.ts';

type Calls = Pick<Pipeline, 'host' | 'effectOf' | 'call'>;

/** What one run of one case plays on. */
export interface Stage {
  pipeline: Calls;
  policy: Policy;
  /** Its tools answer with the case's `mockOutput`, and never change. */
  isMocked: boolean;
  runJob: RunJob;
  signal: AbortSignal;
}

/** A page may register a tool a moment after it loads, or after the call before. */
export async function awaitTool(
  { pipeline: { host }, isMocked, signal }: Stage,
  isWanted: (tool: Tool) => boolean,
): Promise<Tool | undefined> {
  const find = (): Tool | undefined => listTools(host.frames()).find(isWanted);
  if (isMocked) return find();
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), EVAL_LIMITS.toolWaitMs);
  const tool = await until(host, find, AbortSignal.any([signal, limit.signal]));
  clearTimeout(timer);
  return tool;
}

export function toolNames(host: ToolHost): string[] {
  return listTools(host.frames()).map(({ name }) => name);
}

/** Nobody submits a form during an eval: such a call ends, with the words that evals files expect. */
export function leavingFormsPending(pipeline: Calls): Calls {
  async function call(request: CallRequest): Promise<CallRecord> {
    const patience = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const record = await pipeline.call({
      ...request,
      signal: AbortSignal.any([patience.signal, request.signal ?? patience.signal]),
      onPhase(phase, start) {
        clearTimeout(timer);
        if (phase === 'waiting') timer = setTimeout(() => patience.abort(), EVAL_LIMITS.formWaitMs);
        request.onPhase?.(phase, start);
      },
    });
    clearTimeout(timer);
    if (!patience.signal.aborted || record.outcome !== 'cancelled') return record;
    return { ...record, outcome: 'ok', error: undefined, result: 'pending form submission' };
  }
  return { host: pipeline.host, effectOf: pipeline.effectOf, call };
}

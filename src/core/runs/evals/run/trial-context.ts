import { pageObstacle } from '../../../agent/run-end.ts';
import type { Policy } from '../../../calls/gate.ts';
import type { CallingPipeline, CallRequest } from '../../../calls/pipeline.ts';
import type { CallRecord } from '../../../calls/record.ts';
import { nearest } from '../../../base/nearest.ts';
import { listTools } from '../../../tools/host.ts';
import type { Tool } from '../../../tools/tool.ts';
import { until } from '../../../tools/until.ts';
import type { EvalJobs } from './jobs.ts';
import { EVAL_LIMITS } from '../limits.ts';
import type { Transcript } from './transcript.ts';

/** Everything that one run of one case needs. */
export interface TrialContext {
  pipeline: CallingPipeline;
  policy: Policy;
  /** Its tools answer with the case's `mockOutput`, and never change. */
  isMocked: boolean;
  jobs: EvalJobs;
  signal: AbortSignal;
  /** Offers the model the tools that are meant for developers, too. */
  debuggingTools?: boolean;
  isOffered?: (tool: Tool) => boolean;
  /** The message for a host that has no frames left, if the cause is not a closed tab. */
  closedMessage?: string;
  transcript: Transcript;
}

/** A page may register a tool a moment after it loads, or after the call before. */
export async function awaitTool(
  { pipeline: { host }, isMocked, signal }: TrialContext,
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

/** Why no call can be made any more, if none can. */
export function obstacleOn({ pipeline, closedMessage }: TrialContext): string | undefined {
  const frames = pipeline.host.frames();
  return (frames.length === 0 && closedMessage) || pageObstacle(frames)?.message;
}

/** Says that the page has no such tool, and suggests the nearest name. */
export function noSuchTool(
  name: string,
  { pipeline, isMocked }: TrialContext,
  when: string,
): string {
  const names = listTools(pipeline.host.frames()).map((tool) => tool.name);
  const near = nearest(name, names);
  const hint = near ? ` Did you mean ${near}?` : '';
  return `There is no tool named ${name}${isMocked ? '' : ` ${when}`}.${hint}`;
}

/** Nobody submits a form during an eval, so such a call ends with the text that evals files expect. */
export function leavingFormsPending(pipeline: CallingPipeline): CallingPipeline {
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
    if (!patience.signal.aborted || !record.unsubmitted || record.outcome !== 'cancelled')
      return record;
    return { ...record, outcome: 'ok', error: undefined, result: 'pending form submission' };
  }
  return { ...pipeline, call };
}

import { notSent } from '../calls/classify.ts';
import { asDryRun, hasDryRun, withFreshKey } from '../calls/conventions.ts';
import type { CallRequest, Gate, Pipeline } from '../calls/pipeline.ts';
import type { CallRecord, CallStart } from '../calls/record.ts';
import { ownValue } from '../json/value.ts';
import { declaredEffect } from '../tools/effect.ts';
import { listTools, type ToolHost } from '../tools/host.ts';
import { toolKey, type Tool } from '../tools/tool.ts';
import { until } from '../tools/until.ts';

/** A pipeline, or a wrapper around one. */
export type AgentPipeline = Pick<Pipeline, 'host' | 'effectOf' | 'call'>;

/** A valid call that is about to be sent. */
export interface Proposal {
  tool: Tool;
  /** Its effect, and exactly the arguments that will run. */
  call: CallStart;
  /** It is a write only because the tool declares nothing. */
  undeclared: boolean;
  /** The undeclared tools that its site has now, which a blanket approval must name. */
  undeclaredOnSite: () => string[];
  /** Runs the same call as a dry run, with the same key. Absent where there is none to run. */
  preview?: () => Promise<CallRecord>;
}

/** Judges every call, reads too. `true` lets it run; a string denies it, and says why. */
export type Policy = (proposal: Proposal, signal: AbortSignal) => Promise<true | string>;

interface PolicedRequest extends Omit<CallRequest, 'gate'> {
  /** Keeps the caller's own idempotency key, if it gave one: a client repeats a call with it. */
  keepKey?: boolean;
}

/** Calls a tool for a model, an eval or an MCP client: under a policy, and with our own key. */
export function callUnderPolicy(
  pipeline: AgentPipeline,
  policy: Policy,
  { keepKey, ...request }: PolicedRequest,
): Promise<CallRecord> {
  const { tool, caller } = request;
  // In a read, a key only looks something up.
  const keepsKey =
    pipeline.effectOf(tool) === 'read' ||
    (keepKey && ownValue(request.args, 'idempotencyKey') !== undefined);
  const args = keepsKey ? request.args : withFreshKey(tool, request.args);
  const isUndeclared = (each: Tool): boolean =>
    declaredEffect(each) === undefined && pipeline.effectOf(each) === 'write';
  const undeclaredOnSite = (): string[] => {
    const tools = listTools(pipeline.host.frames());
    const covered = tools.filter((each) => each.origin === tool.origin && isUndeclared(each));
    return [...new Set(covered.map(({ name }) => name))];
  };
  const canPreview = hasDryRun(tool) && ownValue(args, 'dryRun') !== true;

  return pipeline.call({
    ...request,
    args,
    gate: (call, signal) => {
      const preview = (): Promise<CallRecord> =>
        pipeline.call({ tool, args: asDryRun(args), caller, signal });
      const proposal = { tool, call, undeclared: isUndeclared(tool), undeclaredOnSite };
      const whole = canPreview ? { ...proposal, preview } : proposal;
      return unlessGone(pipeline.host, tool, signal, (asking) => policy(whole, asking));
    },
  });
}

const GONE = notSent('gone', 'The tool went away before its approval, so it was not called.');

/** Withdraws a question once its tool has gone, since no answer could make it run. */
async function unlessGone(
  host: ToolHost,
  tool: Tool,
  signal: AbortSignal,
  judge: (signal: AbortSignal) => ReturnType<Policy>,
): ReturnType<Gate> {
  const over = new AbortController();
  const asking = AbortSignal.any([signal, over.signal]);
  const isGone = (): boolean => !listTools(host.frames()).some(({ id }) => id === tool.id);
  try {
    return await Promise.race([judge(asking), until(host, isGone, over.signal).then(() => GONE)]);
  } finally {
    over.abort();
  }
}

interface ApprovalFlags {
  yes?: boolean;
  allowIrreversible?: boolean;
}

interface FlagsPolicyOptions extends ApprovalFlags {
  /** Gets the undeclared tools that `yes` covers, each once, before the first of them runs. */
  onUndeclared: (names: string[]) => void;
  /** Judges what the flags do not approve. Without it, that is denied. */
  otherwise?: Policy;
}

/** The policy of `--yes` and `--allow-irreversible`. */
export function flagsPolicy(options: FlagsPolicyOptions): Policy {
  const named = new Set<string>();
  const nameUndeclared = ({ tool: { origin }, undeclaredOnSite }: Proposal): void => {
    const names = undeclaredOnSite().filter((name) => !named.has(toolKey({ origin, name })));
    for (const name of names) named.add(toolKey({ origin, name }));
    if (names.length > 0) options.onUndeclared(names);
  };

  return async (proposal, signal) => {
    const { effect } = proposal.call;
    if (effect === 'read') return true;
    if (options.yes && (effect === 'write' || options.allowIrreversible)) {
      if (proposal.undeclared) nameUndeclared(proposal);
      return true;
    }
    if (options.otherwise) return options.otherwise(proposal, signal);
    return effect === 'write'
      ? 'Not approved: a write needs --yes.'
      : 'Not approved: an irreversible call needs --yes and --allow-irreversible.';
  };
}

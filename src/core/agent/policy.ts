import { notSent } from '../calls/classify.ts';
import { asDryRun, hasDryRun, withFreshKey } from '../calls/conventions.ts';
import type { CallRequest, Gate, Pipeline } from '../calls/pipeline.ts';
import type { CallEnd, CallRecord, CallStart } from '../calls/record.ts';
import { isJsonObject, ownValue, type Json } from '../json/value.ts';
import { parameterOf } from '../schema/parameters.ts';
import { effectLabel, mayBeIrreversible, type EffectLabel } from '../tools/effect.ts';
import { listTools, type Frame, type ToolHost } from '../tools/host.ts';
import { toolKey, type Tool } from '../tools/tool.ts';
import { until } from '../tools/until.ts';
import { pageChange, pageChanged } from './page-change.ts';
import { isOnSamePage, type UnconfirmedCalls } from './unconfirmed.ts';

/** A pipeline, or a wrapper around one. */
export type AgentPipeline = Pick<Pipeline, 'host' | 'effectOf' | 'call'>;

/** A valid call that is about to be sent. */
export interface Proposal {
  tool: Tool;
  /** Its page, and exactly the arguments that will run. */
  call: CallStart;
  effect: EffectLabel;
  /** The undeclared tools that its site has now, which a blanket approval must name. */
  undeclaredOnSite: () => string[];
  /** Runs the same call as a dry run, with the same key. Absent where there is none to run. */
  preview?: () => Promise<CallRecord>;
  /** It repeats a call that may have acted. `otherPage` is that call's page, if it is not this one. */
  repeat?: { keepsKey: boolean; otherPage?: string };
  /** The page that the caller was working on, if it may not have meant to leave it. */
  movedFrom?: string;
}

/**
 * Decides on every call, including reads. `true` allows it, and a string denies it with that
 * reason.
 */
export type Policy = (proposal: Proposal, signal: AbortSignal) => Promise<true | string>;

interface PolicedRequest extends Omit<CallRequest, 'gate'>, Pick<Proposal, 'movedFrom'> {
  /** Keeps the caller's own idempotency key, if it gave one: a client repeats a call with it. */
  keepKey?: boolean;
  /** The caller's earlier calls that may have acted. This call's outcome is recorded there. */
  unconfirmed?: UnconfirmedCalls;
  /** Ends the call this way, without a question and without sending it. It is still logged. */
  refusal?: CallEnd;
}

/** Calls a tool for a model, an eval or an MCP client: under a policy, and with our own key. */
export async function callUnderPolicy(
  pipeline: AgentPipeline,
  policy: Policy,
  policed: PolicedRequest,
): Promise<CallRecord> {
  const { keepKey: _, unconfirmed, refusal, movedFrom, ...request } = policed;
  const { tool, caller } = request;
  const { host } = pipeline;
  const page = host.frames();
  const { args, repeat } = withKey(pipeline, policed);
  const undeclaredOnSite = (): string[] => {
    const covered = listTools(host.frames()).filter(
      (each) => each.origin === tool.origin && labelOf(pipeline, each) === 'undeclared',
    );
    return [...new Set(covered.map(({ name }) => name))];
  };
  const canPreview = hasDryRun(tool) && ownValue(args, 'dryRun') !== true;

  const gate: Gate = async (call, signal) => {
    if (refusal) return refusal;
    const preview = canPreview
      ? () => pipeline.call({ tool, args: asDryRun(args), caller, signal, settle: 'own' })
      : undefined;
    const effect = labelOf(pipeline, tool);
    const proposal = { tool, call, effect, undeclaredOnSite, preview, repeat, movedFrom };
    return whileOnPage(host, page, tool, signal, (asking) => policy(proposal, asking));
  };
  const record = await pipeline.call({ ...request, args, gate });
  unconfirmed?.note(record);
  return record;
}

/** The arguments with their idempotency key: the caller's, that of the call they repeat, or a new one. */
function withKey(
  { host, effectOf }: AgentPipeline,
  { tool, args: given, keepKey, unconfirmed }: PolicedRequest,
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

/** The pipeline treats an undeclared or unknown effect as a write. This keeps the three apart. */
function labelOf({ effectOf }: AgentPipeline, tool: Tool): EffectLabel {
  const [effect, declared] = [effectOf(tool), effectLabel(tool)];
  if (effect !== 'write') return effect;
  // The user's own setting overrides the tool's fields, so it does not matter that they are unread.
  const atWorst = { ...tool, annotations: { consequentialHint: true } };
  if (declared === 'unknown' && effectOf(atWorst) === 'irreversible') return 'unknown';
  return declared === 'undeclared' ? declared : effect;
}

const GONE = notSent('gone', 'The tool went away before its approval, so it was not called.');

/** An approval is for one tool on one page, so the question is withdrawn when either changes. */
async function whileOnPage(
  host: ToolHost,
  page: readonly Frame[],
  tool: Tool,
  signal: AbortSignal,
  judge: (signal: AbortSignal) => ReturnType<Policy>,
): ReturnType<Gate> {
  const withdrawal = (): CallEnd | undefined => {
    const change = pageChange(page, host.frames(), tool);
    if (change) return pageChanged(change);
    return listTools(host.frames()).some(({ id }) => id === tool.id) ? undefined : GONE;
  };
  const over = new AbortController();
  const withdrawn = until(host, withdrawal, over.signal).then((end) => end ?? GONE);
  try {
    return (
      withdrawal() ??
      (await Promise.race([withdrawn, judge(AbortSignal.any([signal, over.signal]))]))
    );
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
  /** Decides on calls that the flags do not approve. Without it, they are denied. */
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
    const { effect } = proposal;
    if (effect === 'read') return true;
    if (options.yes && (!mayBeIrreversible(effect) || options.allowIrreversible)) {
      if (effect === 'undeclared') nameUndeclared(proposal);
      return true;
    }
    if (options.otherwise) return options.otherwise(proposal, signal);
    if (!mayBeIrreversible(effect)) return 'Not approved: a write needs --yes.';
    const kind = effect === 'unknown' ? 'a call whose effect is unknown' : 'an irreversible call';
    return `Not approved: ${kind} needs --yes and --allow-irreversible.`;
  };
}

import type { OwnCall, Pipeline } from '../core/calls/pipeline.ts';
import type { CallRecord } from '../core/calls/record.ts';
import { InputError } from '../core/base/errors.ts';
import type { Json } from '../core/base/json/value.ts';
import { LIMITS } from '../core/base/limits.ts';
import { isHeldAnswer } from '../core/tools/guarding.ts';
import { listTools, type ToolHost } from '../core/tools/host.ts';
import { abortAfter, until } from '../core/tools/until.ts';
import type { ToolCallOptions } from './options.ts';
import type { ForkOptions, TargetKind } from './target/target.ts';

/** What a rehearsal needs of a `Session`. */
interface Rehearsable {
  kind: TargetKind;
  spec: string;
  host: ToolHost;
  fork(options: ForkOptions): Promise<Rehearsable>;
  callTool(name: string, args: Json, options: ToolCallOptions): Promise<CallRecord>;
  close(): Promise<void>;
}

interface NamedCall {
  name: string;
  args: Json;
}

const MOST_REPEATED = 20;

/** The user's latest calls on a tab's present document, which a rehearsal may need to repeat. */
export class EarlierCalls {
  #documentId?: string;
  #calls: NamedCall[] = [];

  add(host: ToolHost, call: NamedCall): void {
    this.#calls = [...this.on(host), call].slice(-MOST_REPEATED);
    this.#documentId = host.frames()[0]?.documentId;
  }

  on(host: ToolHost): NamedCall[] {
    return host.frames()[0]?.documentId === this.#documentId ? this.#calls : [];
  }
}

export function checkRehearsal(
  { rehearse, answer }: ToolCallOptions,
  { kind, spec }: Rehearsable,
): void {
  if (answer !== undefined && !rehearse) throw new InputError('"answer" needs "rehearse" as well.');
  if (answer !== undefined && !isHeldAnswer(answer)) {
    throw new InputError('"answer" must be a status from 200 to 599, "offline" or "hang".');
  }
  if (rehearse && kind !== 'page') {
    throw new InputError(
      `Nothing in ${spec} can be rehearsed: a module runs in Node, where its writes cannot be held.`,
    );
  }
}

/** What a call put off, such as an autosave, is part of what it would have sent. */
export async function rehearseToEnd(pipeline: Pipeline, call: OwnCall): Promise<CallRecord> {
  let latest: CallRecord | undefined;
  const onUpdate = (record: CallRecord): void => {
    latest = record;
    call.onUpdate?.(record);
  };
  const record = await pipeline.call({ ...call, onUpdate });
  await pipeline.host.guard?.finish(call.signal);
  return latest ?? record;
}

/** Rehearses a call in a new page with a copy of the session's storage, and throws both away. */
export async function rehearseInCopy(
  session: Rehearsable,
  earlier: EarlierCalls,
  { name, args }: NamedCall,
  options: ToolCallOptions,
): Promise<CallRecord> {
  const { signal, timeout } = options;
  const copy = await session.fork({ url: session.host.frames()[0]!.url, isolated: 'copy', signal });
  const has = (wanted: string): boolean =>
    listTools(copy.host.frames()).some((tool) => tool.name === wanted);
  try {
    // A tool that only an earlier call brings is reached by rehearsing that call too.
    for (const call of earlier.on(session.host)) {
      if (has(name) || !has(call.name)) continue;
      const rehearsal = { rehearse: true, isLast: true, settle: true, limitWaiting: true };
      await copy.callTool(call.name, call.args, { ...rehearsal, signal, timeout });
    }
    await until(copy.host, () => has(name), abortAfter(LIMITS.pendingMs, signal));
    signal?.throwIfAborted();
    if (has(name)) return await copy.callTool(name, args, { ...options, isLast: true });
    throw new InputError(
      `${name} was not rehearsed: a rehearsal loads the page anew, and the new page does not have that tool.`,
    );
  } finally {
    await copy.close();
  }
}

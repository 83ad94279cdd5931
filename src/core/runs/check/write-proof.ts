import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { withoutQuery } from '../../base/sites.ts';
import type { Tool } from '../../tools/tool.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import { judgeRequest, judgeWrites } from '../../calls/trace/writes.ts';
import type { CheckedPage } from './checked-page.ts';
import type { Attempt } from './rule.ts';
import { saysReplayed } from './rules/writes.ts';
import type { ToolCaller } from './tool-caller.ts';
import { isSameField, type Change, type WatchedReads } from './watched-reads.ts';

export interface ProofContext {
  tool: Tool;
  caller: ToolCaller;
  page: CheckedPage;
  watchedReads: WatchedReads;
  calmMs: number;
}

/** A call that seemed to write, though it should not have. */
export interface Suspect {
  attempt: Attempt;
  changes: Change[];
  /** Other calls of the tool came between the last look and this one, and may have made the changes. */
  isOneOfMany?: boolean;
}

/** Tells a write from chance, with at most two more calls. */
export async function proveWrite(context: ProofContext, suspect: Suspect): Promise<Attempt> {
  const { tool, page, watchedReads, calmMs } = context;
  const { attempt } = suspect;
  const verdict = judgeWrites(attempt.record.trace);
  if (verdict?.isHeld && suspect.changes.length === 0) return confirmHeld(context, attempt);
  if (verdict?.certainty === 'proof' || watchedReads.countFor(tool) === 0) return attempt;

  let seen = suspect.changes;
  let isOwn = !suspect.isOneOfMany;
  for (const isLast of [false, true]) {
    // A change that can happen only once, such as marking a message as read, needs a fresh page.
    if (isLast && suspect.changes.length > 0) await page.restore();
    const { record, changes } = await watchedCall(context, attempt.args);
    if (judgeWrites(record.trace)?.certainty === 'proof') return { ...attempt, record };
    const repeated = changes.filter((change) => seen.some((each) => isSameField(each, change)));
    if (repeated.length > 0) return { ...attempt, changed: { changes: repeated, proven: true } };
    if (changes.length > 0) [seen, isOwn] = [changes, true];
    if (seen.length === 0) return attempt;
  }
  const changes = await watchedReads.stayingCalm(tool, seen, calmMs);
  if (changes.length === 0 || (!isOwn && !verdict)) return attempt;
  return { ...attempt, changed: { changes, proven: verdict !== undefined } };
}

/** A held write that may not be the call's is its own if a second call brings it again. */
async function confirmHeld({ caller }: ProofContext, attempt: Attempt): Promise<Attempt> {
  const doubted = attempt.record.trace?.requests?.filter(
    (each) => each.unsure && judgeRequest(each),
  );
  if (!doubted?.length) return attempt;
  const record = await caller.send(attempt.args);
  const recurs = ({ method, url }: TracedRequest): boolean =>
    doubted.some((each) => each.method === method && withoutQuery(each.url) === withoutQuery(url));
  const again = record.trace?.requests?.filter(recurs) ?? [];
  if (again.length === 0) return attempt;
  const requests = again.map((each) => ({ ...each, unsure: undefined }));
  return { ...attempt, record: { ...record, trace: { ...record.trace, requests } } };
}

/** Sends a write again with its key. `effects` are the changes that its first call made. */
export async function repeatWrite(
  context: ProofContext,
  first: Attempt,
  effects: Change[],
): Promise<Attempt> {
  const sent = first.record.args as JsonObject;
  const { record, changes } = await watchedCall(context, sent, true);
  const attempt = { ...first, record, repeats: first.record };
  const again = changes.filter((change) => effects.some((each) => isSameField(each, change)));
  // A page may list every call that it gets, even one that it answers from its store.
  const isOnlyListed = saysReplayed(record.result) && again.length < effects.length;
  if (again.length === 0 || isOnlyListed || record.outcome !== 'ok') {
    return { ...attempt, cleared: effects.length > 0 };
  }
  // The first call may still have been taking effect, so one more must show the same.
  const third = await watchedCall(context, sent, true);
  const proven =
    third.record.outcome !== 'ok' ||
    third.changes.some((change) => again.some((each) => isSameField(each, change)));
  return { ...attempt, changed: { changes: again, proven } };
}

async function watchedCall(
  { tool, caller, watchedReads }: ProofContext,
  args: JsonObject,
  keepKey = false,
): Promise<{ record: CallRecord; changes: Change[] }> {
  await caller.ready();
  await watchedReads.prepare(tool);
  const record = await caller.send(args, keepKey);
  return { record, changes: await watchedReads.changesBy(tool) };
}

import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { withoutQuery } from '../../base/sites.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import { judgeRequest, judgeWrites } from '../../calls/trace/writes.ts';
import { CHECK_LIMITS } from './options.ts';
import type { Attempt } from './rule.ts';
import { saysReplayed } from './rules/writes.ts';
import type { Trials } from './trials.ts';
import { isSameField, type Change } from './watched-reads.ts';

/** A call that seemed to write, though it should not have. */
export interface Suspect {
  attempt: Attempt;
  changes: Change[];
  /** Other calls of the tool came between the last look and this one, and may have made the changes. */
  isOneOfMany?: boolean;
}

/** Tells a write from chance, with at most two more calls. */
export async function proveWrite(trials: Trials, suspect: Suspect): Promise<Attempt> {
  const { tool } = trials;
  const { page, watchedReads, options } = trials.context;
  const { attempt } = suspect;
  const verdict = judgeWrites(attempt.record.trace);
  if (verdict?.isHeld && suspect.changes.length === 0) return confirmHeld(trials, attempt);
  if (verdict?.certainty === 'proof' || watchedReads.countFor(tool) === 0) return attempt;

  let seen = suspect.changes;
  let isOwn = !suspect.isOneOfMany;
  for (const isLast of [false, true]) {
    // A change that can happen only once, such as marking a message as read, needs a fresh page.
    if (isLast && suspect.changes.length > 0) await page.restore();
    const { record, changes } = await watchedCall(trials, attempt.args);
    if (judgeWrites(record.trace)?.certainty === 'proof') return { ...attempt, record };
    const repeated = changes.filter((change) => seen.some((each) => isSameField(each, change)));
    if (repeated.length > 0) return { ...attempt, changed: { changes: repeated, proven: true } };
    if (changes.length > 0) [seen, isOwn] = [changes, true];
    if (seen.length === 0) return attempt;
  }
  const changes = await watchedReads.stayingCalm(tool, seen, options.calmMs ?? CHECK_LIMITS.calmMs);
  if (changes.length === 0 || (!isOwn && !verdict)) return attempt;
  return { ...attempt, changed: { changes, proven: verdict !== undefined } };
}

/** A held write that may not be the call's is its own if a second call brings it again. */
async function confirmHeld({ caller }: Trials, attempt: Attempt): Promise<Attempt> {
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
  trials: Trials,
  first: Attempt,
  effects: Change[],
): Promise<Attempt> {
  const sent = first.record.args as JsonObject;
  const { record, changes } = await watchedCall(trials, sent, true);
  const attempt = { ...first, record, repeats: first.record };
  const again = changes.filter((change) => effects.some((each) => isSameField(each, change)));
  // A page may list every call that it gets, even one that it answers from its store.
  const isOnlyListed = saysReplayed(record.result) && again.length < effects.length;
  if (again.length === 0 || isOnlyListed || record.outcome !== 'ok') {
    return { ...attempt, cleared: effects.length > 0 };
  }
  // The first call may still have been taking effect, so one more must show the same.
  const third = await watchedCall(trials, sent, true);
  const proven =
    third.record.outcome !== 'ok' ||
    third.changes.some((change) => again.some((each) => isSameField(each, change)));
  return { ...attempt, changed: { changes: again, proven } };
}

async function watchedCall(
  { tool, caller, context: { watchedReads } }: Trials,
  args: JsonObject,
  keepKey = false,
): Promise<{ record: CallRecord; changes: Change[] }> {
  await caller.ready();
  await watchedReads.prepare(tool);
  const record = await caller.send(args, { keepKey });
  return { record, changes: await watchedReads.changesBy(tool) };
}

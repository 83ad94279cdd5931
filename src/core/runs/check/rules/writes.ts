import { isIdName } from '../../../tools/schema/name-words.ts';
import { hasFailed } from '../../../tools/trace.ts';
import { suspectedReads } from '../../../calls/trace/findings.ts';
import { dependsOnHeld, judgeWrites, readAdvice } from '../../../calls/trace/writes.ts';
import { count } from '../../../base/text.ts';
import { answerOf, changedFields } from '../answers.ts';
import type { Attempt, CallRule, Observation } from '../rule.ts';
import type { Change } from '../watched-reads.ts';
import { mayBeRefusal } from '../../../calls/refusal.ts';

const MOST_CHANGES = 3;

export const readWrites: CallRule = {
  id: 'read-writes',
  finds: 'A tool that claims to be a read changes something.',
  why: 'Agents call a read without asking, as often as they like.',
  fix: 'Move the change to a tool of its own, or declare this one as a write: remove `readOnlyHint`, and set `sideEffect: "write"`.',
  severity: 'error',
  shrinks: false,
  judge: (attempt) =>
    attempt.record.effect === 'read' && !attempt.record.dryRun && !attempt.record.rehearsed
      ? wrote(attempt, 'It is marked as a read, but it')
      : undefined,
};

export const dryRunWrites: CallRule = {
  id: 'dry-run-writes',
  finds: 'A call with `dryRun: true` changes something.',
  why: 'A preview comes before the approval, so the action happens even if the user then says no.',
  fix: 'Return before the first change when `dryRun` is true, or pass the flag on to the server.',
  severity: 'error',
  shrinks: false,
  judge: (attempt) =>
    // In a rehearsal, nothing shows whether the server would have acted on the dry run's request.
    attempt.record.dryRun && !(attempt.record.rehearsed && dependsOnHeld(attempt.record.trace))
      ? wrote(attempt, 'Its dry run')
      : undefined,
};

export const notIdempotent: CallRule = {
  id: 'not-idempotent',
  finds: 'A second call with the same `idempotencyKey` acts again.',
  why: 'An agent that got no answer repeats the call with its key, and the user pays twice.',
  fix: 'Store the first answer under its key, on the server if there is one, and return that answer to a repeat.',
  severity: 'error',
  shrinks: false,
  judge({ record, repeats, changed, cleared }) {
    if (!repeats) return undefined;
    const who = 'A second call with the same idempotencyKey';
    const changes = describeChanges(changed?.changes ?? []);
    if (changed?.proven) {
      return { severity: 'error', message: `${who} acted again.`, evidence: changes };
    }
    if (cleared || record.outcome !== 'ok' || mayBeRefusal(record.result)) return undefined;
    if (saysReplayed(record.result) || record.trace?.requests?.some(hasFailed)) return undefined;

    const [first, second] = [answerOf(repeats.result ?? ''), answerOf(record.result ?? '')];
    const isId = (field: string): boolean =>
      isIdName(field) && !/request|trace|\/meta\//i.test(field);
    const newIds = changedFields(first, second).filter(isId);
    // The same id in both answers shows that the server recognised the key.
    const hasSameId = newIds.length === 0 && [...first.keys()].some(isId);
    const evidence = [
      ...changes,
      ...newIds.slice(0, MOST_CHANGES).map((field) => `The two results differ at ${field}`),
      ...(hasSameId ? [] : (judgeWrites(record.trace)?.evidence ?? [])),
    ];
    if (evidence.length === 0) return undefined;
    return { severity: 'warning', message: `${who} may have acted again.`, evidence };
  },
};

export function saysReplayed(result = ''): boolean {
  return /"(?:replayed|duplicate|deduplicated|already\w{0,20})\\*":\s*true/.test(result);
}

function wrote({ record, changed, cleared }: Attempt, who: string): Observation | undefined {
  const verdict = judgeWrites(record.trace);
  const isProven = verdict?.certainty === 'proof' || changed?.proven;
  const evidence = [...(verdict?.evidence ?? []), ...describeChanges(changed?.changes ?? [])];
  if (evidence.length === 0 || (cleared && !isProven)) return undefined;
  if (isProven) {
    const does = verdict?.isHeld && !changed ? 'tries to change' : 'changes';
    return { severity: 'error', message: `${who} ${does} something.`, evidence };
  }
  const message = `${who} may change something. ${readAdvice(suspectedReads(record))}`.trim();
  return { severity: 'warning', message, evidence };
}

/** Names no value, since values may be secret, and differ from run to run. */
function describeChanges(changes: Change[]): string[] {
  return changes.slice(0, MOST_CHANGES).map(({ tool, field, before, after }) => {
    const what = `The answer of ${tool} changed${field && ` at ${field}`}`;
    const gained = after.length - before.length;
    if (gained === 0) return what;
    return `${what}: it ${gained > 0 ? 'gained' : 'lost'} ${count(Math.abs(gained), 'value')}`;
  });
}

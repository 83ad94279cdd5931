import { dependsOnHeld } from '../../calls/trace/writes.ts';
import type { Json } from '../../base/json/value.ts';
import { quote } from '../../secrets/quote.ts';
import { declaredEffect } from '../../tools/effect.ts';
import { boundOf, enumsOf } from '../../tools/schema/merged.ts';
import { mergePossible } from '../../tools/schema/parameters.ts';
import { unknownId } from './rules/sequences.ts';
import { idParametersOf } from './tool-order.ts';
import type { Trials } from './trials.ts';

const FAR = 987_654_321;

/** Gives a write an id that nothing has, in the place of one that another tool gave. */
export async function findUnknownId(trials: Trials): Promise<void> {
  const { tool, success, history, context } = trials;
  const writes = declaredEffect(tool) !== undefined || history.seen.hasWritten;
  if (!success || !writes || dependsOnHeld(success.record.trace) || trials.caller.callsLeft === 0)
    return;
  const known = context.values.knownFor(tool);
  for (const { name, schemas } of idParametersOf(tool)) {
    const merged = mergePossible(tool, schemas);
    const id = unlike(success.args[name]);
    // Where no tool gives such ids, it may be the caller who picks one.
    if (id === undefined || !known.has(name) || enumsOf(merged).length > 0) continue;
    const args = { ...success.args, [name]: id };
    if (Number(id) > boundOf(merged, 'maximum') || !trials.inputs.isAllowed(args)) continue;
    const attempt = trials.compare(await trials.send(args));
    const wasRefused = attempt.record.trace?.requests?.some(({ status = 0 }) => status >= 400);
    if (!attempt.isLikeSuccess || wasRefused || dependsOnHeld(attempt.record.trace)) return;
    const message = 'It answers an id that does not exist as it does a real one.';
    return trials.report(
      unknownId,
      { severity: 'warning', message, evidence: [`Nothing has the ${name} ${quote(id)}`] },
      attempt,
    );
  }
}

/** An id of the same form, which a pattern still takes. */
function unlike(id: Json | undefined): Json | undefined {
  if (typeof id === 'number') return FAR;
  if (typeof id !== 'string') return undefined;
  const digits = id.match(/\d/g)?.length ?? 0;
  if (digits >= 4) return id.replace(/\d/g, (digit) => String((Number(digit) + 7) % 10));
  return digits > 0 ? id.replace(/\d+/, String(FAR)) : `${id}zzq`;
}

import type { JsonObject } from '../../base/json/value.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import { CHECK_LIMITS } from './options.ts';
import type { Attempt } from './rule.ts';
import type { Case } from './tool-history.ts';
import type { Trials } from './trials.ts';

/** A write keeps these calls for trying its findings on a new page. */
const SPARE_CALLS = 3;

const shrunk = new WeakSet<Case>();
/** The attempt that first showed a case. A smaller one may show it only on a page that earlier calls have changed. */
export const unshrunk = new WeakMap<Case, Pick<Case, 'attempt' | 'way'>>();

/** Replaces the input of each finding with the smallest one that still shows it. */
export async function shrinkFindings(
  trials: Trials,
  send: (args: JsonObject, broken: Attempt['broken']) => Promise<Attempt | undefined>,
): Promise<void> {
  for (const [rule, found] of trials.history.cases) {
    if (!rule.shrinks || found.isSettled || found.attempt.fault || shrunk.has(found)) continue;
    shrunk.add(found);
    const sent = new Set<string>();
    const smaller = async (): Promise<JsonObject[]> =>
      (await trials.inputs.smaller(found.attempt.args)).filter(
        (args) => !sent.has(fingerprint(args)),
      );
    let candidates = await smaller();
    while (sent.size < CHECK_LIMITS.shrinkCalls && trials.caller.callsLeft > SPARE_CALLS) {
      const args = candidates.shift();
      if (!args) break;
      sent.add(fingerprint(args));
      const attempt = await send(trials.forget(args), found.attempt.broken);
      const observation = attempt && rule.judge!(attempt);
      if (observation?.message !== found.observation.message) continue;
      if (observation.severity !== found.observation.severity) continue;
      if (!unshrunk.has(found)) unshrunk.set(found, { attempt: found.attempt, way: found.way });
      Object.assign(found, { observation, attempt, way: trials.wayTo(attempt!) });
      candidates = await smaller();
    }
  }
}

import { valueInResult } from '../../calls/known-values.ts';
import { dependsOnHeld } from '../../calls/trace/writes.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { replaceReferences } from '../../tools/route.ts';
import { arrivalsOf } from './arrivals.ts';
import type { Attempt, CheckRule } from './rule.ts';
import { acceptsInvalid } from './rules/failures.ts';
import { unshrunk } from './shrinking.ts';
import type { Case } from './tool-history.ts';
import type { Trials } from './trials.ts';

const ONCE = 'It did not happen again on a new page.';

/** The tools of a page, by name. */
export type TrialsOf = (name: string) => Trials | undefined;

/**
 * Makes the call of each finding again on a new page, as its Repeat line does, since an earlier call
 * may have been the real cause. The rules about writes have proofs of their own.
 */
export async function confirmFindings(trials: Trials, trialsOf: TrialsOf): Promise<void> {
  const { cases } = trials.history;
  const { page } = trials.context;
  for (const [rule, found] of cases) {
    if (found.isSettled || !rule.shrinks) continue;
    found.isSettled = true;
    // Only a thorough call shows where invalid input went, so that is worth making on any page.
    const isWorthACall = page.mayReload || (rule === acceptsInvalid && !trials.caller.isRead);
    if (!isWorthACall || trials.caller.callsLeft === 0) continue;
    const again = await showAgain(trials, trialsOf, rule, found);
    if (again) Object.assign(found, again);
    else if (!page.mayReload) continue;
    else if (found.followsInvalid) cases.delete(rule);
    else {
      const { evidence } = found.observation;
      found.observation = {
        ...found.observation,
        severity: 'warning',
        evidence: [...evidence, ONCE],
      };
    }
  }
}

async function showAgain(
  trials: Trials,
  trialsOf: TrialsOf,
  rule: CheckRule,
  found: Case,
): Promise<Partial<Case> | undefined> {
  const { page } = trials.context;
  const ways: Pick<Case, 'attempt' | 'way'>[] = [found, unshrunk.get(found) ?? []].flat();
  // It may need what other writes had left in the page, though it was given none of their ids.
  const longer = trials.wayTo(found.attempt, true);
  if (page.mayReload && longer.after.length > found.way.after.length)
    ways.push({ attempt: found.attempt, way: longer });
  for (const { attempt: earlier, way } of ways) {
    if (trials.caller.callsLeft === 0) break;
    if (page.mayReload) await page.renew();
    const args = page.mayReload
      ? await repeatWay(trialsOf, { attempt: earlier, way })
      : earlier.args;
    // A write that has used up its calls cannot be asked, which says nothing against the finding.
    if (!args) return {};
    const attempt = await sendThoroughly(trials, args, earlier);
    const observation =
      attempt.fault || !dependsOnHeld(attempt.record.trace) ? rule.judge!(attempt) : undefined;
    if (observation) return { observation, attempt, way };
  }
  return undefined;
}

/** Makes the calls that a finding needs first. Gives its arguments with their new ids. */
async function repeatWay(
  trialsOf: TrialsOf,
  { attempt, way }: Pick<Case, 'attempt' | 'way'>,
): Promise<JsonObject | undefined> {
  const results = new Map<string, string | undefined>();
  const filled = (args: JsonObject): JsonObject =>
    replaceReferences(
      args,
      ({ tool, pointer }) => valueInResult(results.get(tool) ?? 'null', pointer) ?? null,
    ) as JsonObject;
  for (const call of way.after) {
    const other = trialsOf(call.tool)?.caller;
    if (!other?.callsLeft || other.refusal()) return undefined;
    results.set(call.tool, (await other.send(filled(call.arguments))).result);
  }
  return { ...attempt.args, ...filled(way.references) };
}

async function sendThoroughly(
  trials: Trials,
  args: JsonObject,
  { broken, fault, isLikeSuccess }: Attempt,
): Promise<Attempt> {
  const { tool, caller, context } = trials;
  if (!broken || !isLikeSuccess || caller.isRead) return trials.send(args, { broken, fault });
  await caller.ready();
  const { host } = context.page.spec.pipeline;
  context.watchedReads.forget();
  await context.watchedReads.prepare(tool);
  const before = (await host.stored?.()) ?? [];
  const attempt = await trials.send(args, { broken, isThorough: true });
  const [after = [], changes] = [await host.stored?.(), await context.watchedReads.changesBy(tool)];
  return {
    ...attempt,
    arrivals: arrivalsOf(attempt, trials.success, { stored: [before, after], changes }),
  };
}

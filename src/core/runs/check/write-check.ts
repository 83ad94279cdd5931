import { asDryRun, hasDryRun, hasKey } from '../../calls/conventions.ts';
import { dependsOnHeld, judgeWrites } from '../../calls/trace/writes.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { declaredEffect } from '../../tools/effect.ts';
import type { Attempt } from './rule.ts';
import { shrinkFindings } from './shrinking.ts';
import { mayRemove } from './tool-order.ts';
import { OTHER_RULES, WRITE_RULES, type Trials } from './trials.ts';
import { findRefusedValue, listedValuesOf } from './value-refused.ts';
import type { Change } from './watched-reads.ts';
import { proveWrite, repeatWrite } from './write-proof.ts';

/** A write's calls are few. These leave some for its dry run, its repeat, calls in a row and its findings. */
const INPUTS = { valid: 3, mostValid: 8, retries: 3, invalid: 8, fewInvalid: 2, spare: 5 };

/** Each further call of such a tool costs a load of the page. */
function leavesPage({ success }: Trials): boolean {
  return success?.record.trace?.navigatedTo !== undefined;
}

/** Calls a write until it succeeds once, after its dry run if it has one. */
export async function tryWrite(trials: Trials, isRetry = false): Promise<void> {
  const likely = await trials.inputs.likely();
  const preview = hasDryRun(trials.tool) && !isRetry ? await dryRun(trials, likely) : undefined;
  const inputs = isRetry
    ? likely.slice(0, INPUTS.retries).map((args) => trials.forget(args))
    : [trials.inputs.base!, ...likely];
  try {
    for (const args of inputs) {
      if (trials.caller.callsLeft <= INPUTS.spare) break;
      const effects = await firstWrite(trials, args);
      if (preview && effects?.length && !preview.changed) preview.cleared = true;
      if (effects) break;
    }
  } finally {
    if (preview) trials.judge(preview, WRITE_RULES);
    trials.context.watchedReads.forget();
  }
}

/** Calls a write that has succeeded until it does so again. Its first input may be used up. */
export async function makeAnother(trials: Trials): Promise<void> {
  for (const args of [
    trials.forget(trials.success!.args),
    ...(await trials.inputs.valid(INPUTS.retries)),
  ]) {
    const attempt = trials.caller.callsLeft > INPUTS.spare && (await trials.attempt(args));
    if (attempt && trials.isSuccess(attempt)) return;
  }
}

/** Sends a few more valid inputs, among them the values that the schema lists. */
export async function varyWrite(trials: Trials): Promise<void> {
  const { tool, caller, inputs } = trials;
  const listed = listedValuesOf(tool).flatMap((parameter) => parameter.listed).length;
  // Each call of a tool that removes things may cost a real record.
  const others = (mayRemove(tool) && trials.success) || leavesPage(trials) ? 0 : INPUTS.valid;
  const count = Math.min(
    Math.ceil(1.5 * listed) + others,
    INPUTS.mostValid,
    caller.callsLeft - 3 * INPUTS.spare,
  );
  for (const args of await inputs.valid(count)) await trials.attempt(args);
  await findRefusedValue(trials);
  trials.context.watchedReads.forget();
}

/** Sends input that breaks the schema. It comes last, since it may break the page. */
export async function breakWrite(trials: Trials): Promise<void> {
  const { tool, caller, inputs, history, success } = trials;
  if (success && mayRemove(tool)) {
    // Its first id is gone.
    inputs.base = history.base =
      (await inputs.likely()).find((args) => !trials.hasTried(args)) ?? inputs.base;
  }
  for (const { args, ...broken } of await inputs.invalid(
    Math.min(
      leavesPage(trials) ? INPUTS.fewInvalid : INPUTS.invalid,
      caller.callsLeft - INPUTS.spare,
    ),
  )) {
    await trials.attempt(args, { broken });
  }
  history.isFinished = true;
  await shrinkFindings(trials, (args, broken) => trials.attempt(args, { broken }));
  trials.context.watchedReads.forget();
}

/** Previews until one succeeds, and gives the attempt that the rule should judge. */
async function dryRun(trials: Trials, likely: JsonObject[]): Promise<Attempt | undefined> {
  const { tool, caller, context } = trials;
  for (const args of likely) {
    await caller.ready();
    await context.watchedReads.prepare(tool);
    const attempt = await trials.attempt(asDryRun(args) as JsonObject);
    if (!attempt) continue;
    const changes = await context.watchedReads.changesBy(tool);
    const hasSucceeded = trials.isSuccess(attempt);
    if (hasSucceeded) trials.inputs.base = args;
    if (attempt.record.rehearsed && dependsOnHeld(attempt.record.trace)) break;
    if (changes.length > 0 || judgeWrites(attempt.record.trace)) {
      // The finding must not be lost if the tool cannot be called again.
      return proveWrite(trials, { attempt, changes }).catch(() => attempt);
    }
    if (hasSucceeded) break;
  }
  return undefined;
}

/** Makes a call, and repeats it with its key. Gives its effects, or nothing if it failed. */
async function firstWrite(trials: Trials, args: JsonObject): Promise<Change[] | undefined> {
  const { tool, caller, history } = trials;
  const { watchedReads, page } = trials.context;
  if (trials.hasTried(args)) return undefined;
  const [isKeyed, isUndeclared] = [hasKey(tool, args), !declaredEffect(tool)];
  const isWatched = isKeyed || isUndeclared || hasDryRun(tool);
  await caller.ready();
  watchedReads.forget();
  if (isWatched) await watchedReads.prepare(tool);
  const { visit } = page;
  const attempt = await trials.attempt(args, { isThorough: isUndeclared });
  if (!attempt || !trials.isSuccess(attempt)) return undefined;
  if (!isWatched) return [];
  await page.settled();
  const effects = await watchedReads.look(tool);
  history.seen.noteChanges(effects);
  // A page that has been loaded again may have forgotten its keys, along with their effects.
  const canRepeat = page.visit === visit && page.find(tool) && !dependsOnHeld(attempt.record.trace);
  if (isKeyed && canRepeat) trials.judge(await repeatWrite(trials, attempt, effects), OTHER_RULES);
  return effects;
}

import { dependsOnHeld, judgeWrites } from '../../calls/trace/writes.ts';
import { pause } from '../../base/pause.ts';
import { clip } from '../../base/text.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { withoutTimes } from './answers.ts';
import type { CheckedPage } from './checked-page.ts';
import { CHECK_LIMITS } from './options.ts';
import type { Attempt } from './rule.ts';
import { stalePage } from './rules/sequences.ts';
import type { Trials } from './trials.ts';

const MOST_TRIES = 4;
/** A write keeps these calls for its other inputs. */
const SPARE_CALLS = 16;
const MOST_LINES = 2;

/** How often a page shows each of its texts. */
type Texts = Map<string, number>;

interface Lag {
  attempt: Attempt;
  /** What a reload showed, or no longer showed, and the page had not. */
  missed: string[];
  /** The page did show something of what was sent, so it may only draw it otherwise than a reload does. */
  showsInput: boolean;
}

/** Whether a call changed something that outlasts its page. */
export function hasLasted({ record: { trace, dryRun } }: Attempt): boolean {
  return !dryRun && !dependsOnHeld(trace) && judgeWrites(trace) !== undefined;
}

/** Compares what the page shows after a write with what it shows after a reload. */
export async function findStalePage(trials: Trials): Promise<void> {
  const { success, inputs, caller } = trials;
  const { page } = trials.context;
  const { navigatedTo } = success?.record.trace ?? {};
  if (
    !success ||
    !hasLasted(success) ||
    navigatedTo ||
    !page.mayReload ||
    !page.spec.pipeline.host.texts
  )
    return;
  // The first input may change nothing a second time.
  const untried = [...(await inputs.likely()), ...(await inputs.valid(MOST_TRIES))].filter(
    (args) => !trials.hasTried(args),
  );
  const candidates = [...untried.slice(0, MOST_TRIES - 1), success.args, success.args].slice(
    0,
    MOST_TRIES,
  );
  let first: Lag | undefined;
  if (!(await page.reload())) return;
  for (const args of candidates) {
    if (caller.callsLeft <= SPARE_CALLS) break;
    // The wait is spent only on a page that is already suspected.
    const seen = await watch(trials, args, first !== undefined);
    if (seen === 'follows') return;
    if (seen && first) return report(trials, seen, !seen.showsInput);
    first ??= seen;
  }
  if (first) report(trials, first, false);
}

/** The page must be as it was loaded, and is left so. Gives nothing if the write does not show in it. */
async function watch(
  trials: Trials,
  args: JsonObject,
  isPatient: boolean,
): Promise<Lag | 'follows' | undefined> {
  const { page, options } = trials.context;
  await trials.caller.ready();
  const [before, { visit }] = [await textsOf(page), page];
  const attempt = await trials.attempt(trials.forget(args));
  if (!attempt || !trials.isSuccess(attempt)) return undefined;
  if (isPatient) await pause(options.catchUpMs ?? CHECK_LIMITS.catchUpMs, page.signal);
  const shown = await textsOf(page);
  if (page.visit !== visit) return 'follows';
  if (!(await page.reload())) return 'follows';
  const reloaded = await textsOf(page);
  let changed = differences(before, reloaded);
  if (changed.some((text) => shown.get(text) !== before.get(text))) return 'follows';
  if (changed.length === 0) return undefined;
  // A visit counter or a random tip differs at each load.
  if (!(await page.reload())) return 'follows';
  const restless = new Set(differences(reloaded, await textsOf(page)).map(shapeOf));
  changed = changed.filter((text) => !restless.has(shapeOf(text)));
  const isGained = (text: string): boolean => (reloaded.get(text) ?? 0) > (before.get(text) ?? 0);
  if (changed.length === 0 || (restless.size > 0 && !changed.some(isGained))) return undefined;
  const words = Object.values(args).filter(
    (value) => typeof value === 'string' && value.length > 2,
  ) as string[];
  return {
    attempt,
    missed: changed
      .sort((a, b) => Number(isGained(b)) - Number(isGained(a)))
      .slice(0, MOST_LINES)
      .map(
        (text) =>
          `${isGained(text) ? 'Only a reload shows' : 'Only a reload removes'} ${JSON.stringify(clip(text, 100))}`,
      ),
    showsInput: differences(before, shown).some((text) =>
      words.some((word) => text.includes(word)),
    ),
  };
}

function report(trials: Trials, { attempt, missed }: Lag, isProven: boolean): void {
  const message = `After it writes, the page ${isProven ? 'still shows' : 'may still show'} the old state.`;
  trials.report(
    stalePage,
    { severity: isProven ? 'error' : 'warning', message, evidence: missed },
    attempt,
  );
}

async function textsOf(page: CheckedPage): Promise<Texts> {
  await page.settled();
  const texts: Texts = new Map();
  for (const text of (await page.spec.pipeline.host.texts!()).map(withoutTimes))
    texts.set(text, (texts.get(text) ?? 0) + 1);
  return texts;
}

function differences(one: Texts, other: Texts): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter(
    (text) => one.get(text) !== other.get(text),
  );
}

function shapeOf(text: string): string {
  return text.replace(/\d+/g, '0');
}

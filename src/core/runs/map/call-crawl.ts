import { Consent, type ConsentOptions } from '../../agent/consent.ts';
import type { Policy } from '../../calls/gate.ts';
import { messageOf } from '../../base/errors.ts';
import { isExcludedPage, isExcludedTool } from '../exclude.ts';
import { groupBy } from '../../base/group-by.ts';
import { inputsFor, type GivenInputs } from '../../tools/schema/given-inputs.ts';
import type { SchemaJobs } from '../../tools/schema/jobs.ts';
import { parametersOf } from '../../tools/schema/parameters.ts';
import { isPasswordSchema } from '../../secrets/fields.ts';
import { isPasswordName } from '../../secrets/names.ts';
import { namesOf } from '../contract/contract.ts';
import { effectLabel } from '../../tools/effect.ts';
import type { Gap } from '../../tools/gaps.ts';
import { listTools } from '../../tools/host.ts';
import { soundsRisky } from '../../tools/risks.ts';
import { isGuarded, routeLabel, type Step } from '../../tools/route.ts';
import type { Tool } from '../../tools/tool.ts';
import { count } from '../../base/text.ts';
import type { App } from './app.ts';
import { signatureOf, type Found } from './found.ts';
import type { Link } from './links.ts';
import { planCalls, type Plan, type Source } from './plan-call.ts';
import { enterRoute, readRoute } from './visit.ts';

export interface CallOptions {
  approval: Pick<ConsentOptions, 'yes' | 'allowIrreversible' | 'named' | 'usersBrowser'>;
  givenInputs?: GivenInputs;
  exclude: readonly string[];
  jobs: Pick<SchemaJobs, 'sample' | 'validate'>;
  /** These writes are about to be called for the first time. */
  onWrites?: (names: string[]) => void;
}

/** Where a call left the page. */
export interface Arrival {
  found: Found;
  links: Link[];
}

interface Attempt extends Plan {
  from: Found;
  tool: string;
  /** What need not be tried again once the attempt has succeeded. */
  goal: string;
  key: string;
  /** Set if its page could not be loaded or read. */
  gap?: Gap;
  /** Why its tool could not be rehearsed, and which of its reads tried to write. */
  refusal?: string;
  faults?: string[];
}

/** How often one tool is called, counting the calls that lead back to a route. */
export const MOST_CALLS = { write: 20, read: 100 };
/** How many made-up calls the way to a route may have. */
const MOST_STEPS = 8;
const MOST_ATTEMPTS = 300;

/** Calls tools to see which other tools they lead to. Each attempt starts from a newly loaded page. */
export class CallCrawl {
  readonly gaps: Gap[] = [];
  readonly #app: App;
  readonly #options: CallOptions;
  readonly #consent: Consent;
  readonly #policy: Policy;
  readonly #everywhere: Set<string>;
  /** The first result of each tool, and the tools that the page had after it. */
  readonly #answers = new Map<string, Source & { leaves: Set<string> }>();
  readonly #tried = new Set<string>();
  readonly #reached = new Set<string>();
  readonly #reasons = new Map<string, string>();
  readonly #calls = new Map<string, number>();
  /** The tools that are called for real as writes, and those that are rehearsed. */
  readonly #writes = new Set<string>();
  readonly #rehearsed = new Set<string>();

  constructor(app: App, start: Found, options: CallOptions) {
    this.#app = app;
    this.#options = options;
    this.#everywhere = new Set(namesOf(start.part.tools));
    this.#consent = new Consent({ ...options.approval, madeUp: true, rehearse: true });
    // A page that is loaded again may have another tool under the same name.
    this.#policy = async (proposal, signal) =>
      this.#whyAvoided(proposal.tool) ?? this.#consent.policy(proposal, signal);
  }

  /** The tools that were never called with success, each with words that follow its name. */
  notFollowed(): [tool: string, reason: string][] {
    return [...this.#reasons].filter(([tool]) => !this.#answers.has(tool));
  }

  /** Makes the calls that these routes allow. Gives `undefined` if none was left to make. */
  async round(routes: readonly Found[]): Promise<Arrival[] | undefined> {
    const planned = await this.#plan(routes);
    const sure = planned.filter(({ guesses }) => !guesses);
    // A guess may lead to results that make the other guesses needless.
    const due = sure.length > 0 ? sure : planned.slice(0, 1);
    const chosen = due.slice(0, MOST_ATTEMPTS - this.#tried.size);
    if (chosen.length === 0) return void this.#noteUntried(planned);
    for (const { key } of chosen) this.#tried.add(key);
    const unannounced = [...this.#writes].filter((name) => !this.#calls.has(name));
    const attempts = chosen.filter((attempt) => this.#isWithinLimits(attempt));
    const writes = unannounced.filter((name) => this.#calls.has(name));
    if (writes.length > 0) this.#options.onWrites?.(writes.sort());

    // Reads go side by side. Writes follow one at a time, so that every run sees the same.
    const arrivals = await Promise.all(
      attempts.map(async (attempt) => (this.#mayWrite(attempt) ? undefined : this.#make(attempt))),
    );
    for (const [index, attempt] of attempts.entries()) {
      if (this.#mayWrite(attempt)) arrivals[index] = await this.#make(attempt);
      this.#learn(attempt, arrivals[index]);
      const { gap, refusal, faults = [], tool } = attempt;
      const messages = [gap?.message, refusal && `${tool} ${refusal}`, ...faults];
      for (const message of messages) if (message) this.gaps.push({ message });
    }
    return arrivals.filter((arrival) => arrival !== undefined);
  }

  #noteUntried(left: Attempt[]): void {
    if (left.length === 0) return;
    const limit = `the limit of ${count(MOST_ATTEMPTS, 'made-up call')}`;
    for (const { tool } of left) this.#reasons.set(tool, `is past ${limit}`);
    this.gaps.push({
      message: `The map stopped calling tools at ${limit}, with ${left.length} left.`,
    });
  }

  async #plan(routes: readonly Found[]): Promise<Attempt[]> {
    const attempts = new Map<string, Attempt>();
    for (const [signature, [from]] of groupBy(routes, signatureOf)) {
      const named = groupBy(listTools(from!.snapshot.frames), ({ name }) => name);
      for (const [name, [tool]] of named) {
        // A tool of the whole site is tried once. Any other, or a wizard's "next", once in each place.
        const isLocal = !this.#everywhere.has(name) || from!.madeUp.at(-1)?.tool === name;
        const goal = JSON.stringify([name, isLocal && signature]);
        if (this.#reached.has(goal) || !this.#mayCall(tool!, from!)) continue;
        const sources = this.#sourcesFor(name, from!, named);
        const inputs = inputsFor(this.#options.givenInputs, name);
        const plans = await planCalls(tool!, sources, this.#options.jobs, inputs).catch(() => []);
        for (const plan of plans) {
          const key = goal + JSON.stringify(plan.steps.at(-1));
          if (this.#tried.has(key) || attempts.has(key)) continue;
          attempts.set(key, { ...plan, from: from!, tool: name, goal, key });
        }
      }
    }
    // Of the routes that allow a goal, one is enough for a round.
    const byGoal = [...groupBy(attempts.values(), ({ goal }) => goal).values()];
    return byGoal.flatMap((alike) => {
      const best = alike.find(({ guesses }) => !guesses) ?? alike[0]!;
      return alike.filter(({ from }) => from === best.from);
    });
  }

  #mayCall(tool: Tool, { snapshot }: Found): boolean {
    const effect = effectLabel(tool);
    const { url } = snapshot.frames[0]!;
    const terms =
      this.#whyAvoided(tool) ??
      (isExcludedPage(url, this.#options.exclude)
        ? 'is on an excluded page'
        : this.#consent.standing({ tool, effect, url }));
    const reason = typeof terms === 'string' ? terms : undefined;
    if (!this.#reasons.has(tool.name)) {
      this.#reasons.set(tool.name, reason ?? 'has a schema for which no input could be made up');
    }
    if (typeof terms !== 'string' && effect !== 'read') {
      (terms.as ? this.#rehearsed : this.#writes).add(tool.name);
    }
    return !reason;
  }

  #whyAvoided(tool: Tool): string | undefined {
    const { exclude, approval } = this.#options;
    if (isExcludedTool(tool.name, exclude)) return 'is excluded';
    if (tool.source === 'declarative') return 'is a form, and a map never submits one';
    const needsPassword = parametersOf(tool).some(
      ({ name, required, schemas }) =>
        required && (isPasswordName(name) || schemas.some(isPasswordSchema)),
    );
    if (needsPassword) return 'takes a password';
    const danger = soundsRisky(tool);
    if (!danger || approval.named?.includes(tool.name)) return undefined;
    return `${danger}, so it needs --tool ${tool.name}${effectLabel(tool) === 'read' || !approval.yes ? '' : ' --yes'}`;
  }

  /** The results on the way to a route, and those that can be had there without losing the tool. */
  #sourcesFor(name: string, from: Found, present: ReadonlyMap<string, unknown>): Source[] {
    const onTheWay = Array.from(from.results, ([tool, result]) => ({ tool, result, steps: [] }));
    const others = [...this.#answers.values()].filter(
      ({ tool, steps, leaves }) =>
        !from.results.has(tool) &&
        leaves.has(name) &&
        steps.length > 0 &&
        steps.every((step) => step.tool !== name && present.has(step.tool)),
    );
    return [...onTheWay, ...others].filter(({ tool }) => tool !== name && !tool.includes('#'));
  }

  /** Counts the attempt's calls if it may be made, and notes the limit if not. */
  #isWithinLimits({ from, steps, tool }: Attempt): boolean {
    const all = [...from.madeUp, ...steps];
    const limitOf = (name: string): number => MOST_CALLS[this.#writes.has(name) ? 'write' : 'read'];
    const calls = groupBy(all, (step) => step.tool);
    const total = (name: string): number => (this.#calls.get(name) ?? 0) + calls.get(name)!.length;
    const spent = [...calls.keys()].find((name) => total(name) > limitOf(name));
    if (spent === undefined && all.length <= MOST_STEPS) {
      for (const name of calls.keys()) this.#calls.set(name, total(name));
      return true;
    }
    const limit =
      spent === undefined
        ? `${count(MOST_STEPS, 'call')} in a row`
        : `${count(limitOf(spent), 'call')} of ${spent}`;
    this.#reasons.set(tool, `is past the limit of ${limit}`);
    const message = `The limit of ${limit} kept ${tool} from being called on ${routeLabel(from.route)}.`;
    this.gaps.push({ message });
    return false;
  }

  #mayWrite({ from, steps }: Attempt): boolean {
    const isWrite = ({ tool }: Step): boolean => this.#writes.has(tool);
    return (
      Boolean(from.base.after?.some(({ guarded }) => !guarded)) ||
      [...from.madeUp, ...steps].some(isWrite)
    );
  }

  /** Gives `undefined` if a call fails, as one with made-up input may well do. */
  #make(attempt: Attempt): Promise<Arrival | undefined> {
    const { base } = attempt.from;
    const madeUp = [...attempt.from.madeUp, ...attempt.steps];
    const { path, redirectsTo, after = [] } = base;
    const route = { path, redirectsTo, after: [...after, ...madeUp] };
    const rehearses = isGuarded(base) || madeUp.some(({ tool }) => this.#rehearsed.has(tool));
    return this.#app
      .open(base, rehearses ? 'always' : this.#mayWrite(attempt), async (tab) => {
        const steps = await enterRoute(tab, base);
        try {
          for (const step of madeUp) await steps.take(step, this.#policy);
        } catch (error) {
          attempt.refusal = /\bwas not rehearsed: .*/.exec(messageOf(error))?.[0];
          return undefined;
        } finally {
          attempt.faults = steps.faults;
        }
        // The call may have led to another site, which is not read.
        if (tab.host.frames()[0]?.status === 'untrusted') return undefined;
        const reading = await readRoute(tab, route, steps);
        const found = { ...reading, parent: attempt.from, base, madeUp, results: steps.results };
        return { found, links: await tab.links() };
      })
      .catch((error: unknown) => {
        const message = `What ${attempt.tool} leads to from ${routeLabel(attempt.from.route)} was not read. ${messageOf(error)}`;
        attempt.gap = { message };
        return undefined;
      });
  }

  #learn({ from, tool, goal, steps, refusal }: Attempt, arrival: Arrival | undefined): void {
    if (!arrival) {
      const how = this.#rehearsed.has(tool) ? 'rehearsed' : 'called';
      const failure = `failed, or left the site, when it was ${how} with made-up input`;
      return void this.#reasons.set(tool, refusal?.replace(/\.$/, '') ?? failure);
    }
    this.#reached.add(goal);
    if (this.#answers.has(tool)) return;
    const { results, part } = arrival.found;
    // Calls that took a value from the way to their route cannot be repeated on another.
    const refers = (name: string): boolean => JSON.stringify(steps).includes(`"$from":"${name}#`);
    this.#answers.set(tool, {
      tool,
      result: results.get(tool)!,
      steps: [...from.results.keys()].some(refers) ? [] : steps,
      leaves: new Set(namesOf(part.tools)),
    });
  }
}

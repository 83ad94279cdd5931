import { Consent } from '../../agent/consent.ts';
import { callWithKey } from '../../agent/keyed-call.ts';
import { withFreshKey } from '../../calls/conventions.ts';
import type { Policy } from '../../calls/gate.ts';
import type { CallRecord } from '../../calls/record.ts';
import { ownValue, type Json, type JsonObject } from '../../base/json/value.ts';
import { fillReferences } from '../../calls/known-values.ts';
import { listTools } from '../../tools/host.ts';
import { type Step } from '../../tools/route.ts';
import { readWriteAmong } from '../../tools/trace.ts';
import { clip } from '../../base/text.ts';
import type { RouteTab } from './app.ts';

/** A made-up call that takes longer than this probably waits for its user. */
const MADE_UP_MS = 15_000;

/** Whoever saved a guarded step has already chosen to rehearse it. */
const REHEARSING = new Consent({ rehearse: true, allowIrreversible: true });

/** Makes a route's calls in one tab, and remembers what later calls may refer to. */
export class Steps {
  /** The latest result of each tool. */
  readonly results = new Map<string, string>();
  /** The strings and numbers that were sent. A path that has one of them has an id there. */
  readonly sent: string[] = [];
  /** The calls that were made. They keep their references, since another page may give other ids. */
  readonly taken: { tool: string; arguments: JsonObject }[] = [];
  /** What the calls were found to do against their tools' declarations. */
  readonly faults: string[] = [];
  readonly #tab: RouteTab;

  constructor(tab: RouteTab) {
    this.#tab = tab;
  }

  /**
   * Rejects, with the reason, unless the call succeeds. The policy judges a guarded step. Any other
   * is the user's own act, and needs none.
   */
  async take(step: Step, policy: Policy = REHEARSING.policy): Promise<void> {
    const args = fillReferences(step.arguments ?? {}, this.results, step.tool);
    const tool = listTools(this.#tab.host.frames()).find(({ name }) => name === step.tool);
    if (!tool) throw new Error(`There is no tool "${step.tool}" to call.`);
    const pipeline = await this.#tab.pipeline(step.guarded ? MADE_UP_MS : undefined);
    const call = { tool, args, settle: true, limitWaiting: true };
    const needsKey = pipeline.effectOf(tool) !== 'read' && !ownValue(args, 'idempotencyKey');
    const record = await (step.guarded
      ? callWithKey(pipeline, { ...call, caller: 'map', policy, keepKey: true })
      : pipeline.call({
          ...call,
          caller: 'user',
          args: needsKey ? withFreshKey(tool, args) : args,
        }));
    const wrote = step.guarded && readWriteAmong(record.findings);
    if (wrote) this.faults.push(`${step.tool}: ${wrote.message}`);
    if (record.outcome !== 'ok') throw new Error(describeFailure(record));
    this.results.set(step.tool, record.result ?? '');
    this.taken.push({ tool: step.tool, arguments: step.arguments ?? {} });
    this.sent.push(...scalarsOf(args));
  }
}

function describeFailure({ tool, outcome, error }: CallRecord): string {
  const cause = clip(error?.message ?? '', 200).replace(/(?<![.!?…])$/, '.');
  return `The call of ${tool} ended as "${outcome}"${error?.message ? `: ${cause}` : '.'}`;
}

function scalarsOf(value: Json): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsOf) : [];
}

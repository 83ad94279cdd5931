import type { Consent } from '../../agent/consent.ts';
import { hasKey, withFreshKey } from '../../calls/conventions.ts';
import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { EffectLabel } from '../../tools/effect.ts';
import { toolKey, type Tool } from '../../tools/tool.ts';
import { Halt, USER_LEFT, type CallTerms, type CheckedPage } from './checked-page.ts';
import { CHECK_LIMITS } from './options.ts';
import type { ToolHistory } from './tool-history.ts';

type SendTerms = CallTerms & { keepKey?: boolean };

const TRIES = 3;

/** Sends the calls of one tool, within its approval and its limits. It throws a `Halt` past them. */
export class ToolCaller {
  readonly #tool: Tool;
  readonly #history: ToolHistory;
  readonly #page: CheckedPage;
  readonly #consent: Consent;
  #restores = 0;

  constructor(tool: Tool, history: ToolHistory, page: CheckedPage, consent: Consent) {
    this.#tool = tool;
    this.#history = history;
    this.#page = page;
    this.#consent = consent;
  }

  get isRead(): boolean {
    return this.#effectOf(this.#tool) === 'read';
  }

  /** How many more calls it may get. Those of a read and of a rehearsal are not counted. */
  get callsLeft(): number {
    return this.#isCounted ? CHECK_LIMITS.writeCalls - this.#history.writeCalls : Infinity;
  }

  /** Why the tool may not be called now, if it may not. */
  refusal(tool: Tool = this.#tool, url: string = this.#page.url): Halt | undefined {
    const { spec } = this.#page;
    const wasCaught = spec.pipeline.caught.has(toolKey(tool));
    const reason = this.#consent.standing({
      tool,
      effect: this.#effectOf(tool),
      url,
      wasCaught,
    });
    if (typeof reason !== 'string') return undefined;
    return new Halt(wasCaught ? `seemed to write. It ${reason}` : reason, 'intended');
  }

  /** Brings the tool back if it has gone, and gives its present registration. */
  async ready(): Promise<Tool> {
    const page = this.#page;
    page.signal.throwIfAborted();
    if (page.hasUserLeft) throw USER_LEFT;
    if (page.hasCrashed && !page.isStuck) await page.recover();
    if (page.isStuck)
      throw new Halt('could not be called, because the page stopped answering', 'unfinished');
    // A call may have led to another route, where the tool is still listed and yet does not work.
    const mustReturn = page.spec.isUsersPage
      ? page.isElsewhere && this.refusal(this.#tool, page.currentUrl) && !this.refusal()
      : page.isOnOtherRoute;
    if (mustReturn && this.#restores < CHECK_LIMITS.restores) {
      this.#restores++;
      await page.restore();
    }
    if (!page.find(this.#tool)) await page.settled();
    if (!page.find(this.#tool)) {
      if (++this.#restores > CHECK_LIMITS.restores) {
        throw new Halt('leaves the page or removes itself at each call', 'intended');
      }
      await page.restore();
    }
    page.signal.throwIfAborted();
    const present = page.find(this.#tool);
    if (!present) throw new Halt('went away, and did not come back');
    return present;
  }

  /** Sends a call with a fresh `idempotencyKey`, unless `keepKey` is set. */
  async send(args: JsonObject, terms: SendTerms = {}): Promise<CallRecord> {
    // An earlier call may move the page late. A call that then misses the tool says nothing about it.
    for (let tries = 0; tries < TRIES; tries++) {
      const record = await this.#sendOnce(args, terms);
      if (record.sent || record.outcome !== 'gone') return record;
    }
    throw new Halt('kept going away just before it was called');
  }

  async #sendOnce(args: JsonObject, { keepKey, ...terms }: SendTerms): Promise<CallRecord> {
    const history = this.#history;
    const tool = await this.ready();
    const refusal = this.refusal(tool, this.#page.currentUrl);
    if (refusal) throw refusal;
    if (
      this.#effectOf(tool) !== 'read' &&
      !this.#consent.rehearses &&
      ++history.writeCalls > CHECK_LIMITS.writeCalls
    ) {
      throw new Halt(
        `reached the limit of ${CHECK_LIMITS.writeCalls} calls for a write`,
        'intended',
      );
    }
    const sent = hasKey(tool, args) && !keepKey ? (withFreshKey(tool, args) as JsonObject) : args;
    history.calls++;
    const record = await this.#page.call(tool, sent, terms);
    this.#page.signal.throwIfAborted();
    if (this.#page.hasCrashed)
      throw new Halt('lost its page during a call: the tab crashed or was closed', 'unfinished');
    return record;
  }

  get #isCounted(): boolean {
    return !this.isRead && !this.#consent.rehearses;
  }

  #effectOf(tool: Tool): EffectLabel {
    return this.#page.spec.pipeline.labelOf(tool);
  }
}

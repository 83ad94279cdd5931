import { apply, captureStack, currentEvent, now, textOf } from '../builtins.ts';
import { PAGE, USER, type Owner, type TracedCall } from './traced-call.ts';

/** How many microtasks in a row still count as the work of the code that began them. */
const MICROTASKS = 500;
const STACK_DEPTH = 100;
/** The browser reports an unhandled rejection in a task of its own, at most this much later. */
const REJECTION_MS = 250;
/** Code that ran this close together cannot be told apart by that report. */
const TOGETHER_MS = 10;
/** Code with no known owner is taken for the user's for this long after they have acted. */
export const USER_MS = 1000;
const USER_INPUT = [MouseEvent, KeyboardEvent, window.TouchEvent].filter(Boolean);

/**
 * Works out which call the running code belongs to. Browsers have no async context, so it uses three
 * clues: a timer or a request passes its owner to its callback, and to the microtasks after that; an
 * event belongs to whoever made its target; and an async stack trace names the call that awaits it.
 */
export class Attribution {
  readonly open = new Set<TracedCall>();
  /** A guarded call's work must be known for good, so owners are then followed between calls too. */
  isGuarding = false;
  /** While the guard holds, it stands for a guarded call in another frame, or for one that has just ended. */
  standIn?: TracedCall;
  userActedAt = -Infinity;
  /** When a timer's callback last began. */
  tickedAt = -Infinity;
  /** When a slow interval, such as a poll, last began a tick. */
  slowTickAt = -Infinity;

  /** The owner of the callback that is on the stack. */
  #direct?: Owner;
  /** The owner of the microtasks that are running. It has none if two owners share them. */
  #following?: { owner?: Owner; left: number };
  readonly #claimed = new WeakMap<object, Owner>();
  #lastRuns: { owner: Owner; at: number }[] = [];

  current(): Owner {
    if (this.#isIdle) return this.#hasUserJustActed ? USER : PAGE;
    if (this.#direct) return this.#direct;
    const context = this.#following ? this.#following.owner : this.#ownerOfEvent();
    const others = [...this.open].filter((call) => call.isRunning && call.owner !== context);
    if (others.length === 0) return context ?? this.#anyone();

    const awaiting = this.#namedIn(textOf(captureStack(STACK_DEPTH)));
    if (awaiting) {
      // A call may wait for work that the page, or an earlier call, had already started.
      const isOwn = !context || (context.sure && context.calls.some((call) => this.open.has(call)));
      return isOwn ? awaiting.owner : { calls: [awaiting], sure: false };
    }
    if (!context) return this.#anyone();
    // A call that waits for nothing visible may be queued behind this one, and have its turn now.
    const queued = context.calls.length > 0 ? others.filter((call) => call.work.isEmpty) : [];
    return queued.length > 0 ? { calls: [...context.calls, ...queued], sure: false } : context;
  }

  run<T>(owner: Owner, callback: () => T): T {
    if (this.#isIdle) return callback();
    const outer = this.#direct;
    this.#direct = owner;
    try {
      return callback();
    } finally {
      this.#direct = outer;
      this.resume(owner);
    }
  }

  /** A callback that runs as the work of whoever is scheduling it now. */
  bind(callback: (...args: unknown[]) => unknown, owner = this.current()): typeof callback {
    return (...args) => this.run(owner, () => apply(callback, window, args));
  }

  /**
   * The owner of work that repeats, or that is scheduled now. A loop that a call once started also
   * carries what the user has done since, so it is then nobody's for sure.
   */
  heirOf(owner: Owner): Owner {
    const isOver = ({ endedAt }: TracedCall): boolean => endedAt < this.userActedAt;
    return owner.calls.length > 0 && owner.calls.every(isOver) ? { calls: [], sure: false } : owner;
  }

  /** Gives the microtasks that follow to this owner. They all run before any other task can. */
  resume(owner: Owner): void {
    if (this.#isIdle) return;
    const following = this.#following;
    if (!following) return void this.#follow(owner);
    following.left = MICROTASKS;
    if (following.owner !== owner) following.owner = undefined;
  }

  /** Gives an event, or all the events of a target, to an owner. */
  claim(eventOrTarget: object, owner: Owner): void {
    this.#claimed.set(eventOrTarget, owner);
  }

  claimOn(eventOrTarget: object): Owner | undefined {
    return this.#claimed.get(eventOrTarget);
  }

  /** The owner of an unhandled rejection, which is reported after the code that caused it. */
  ofRejection(): Owner {
    const [last, before] = this.#lastRuns;
    if (!last || now() - last.at > REJECTION_MS) return this.#anyone();
    return before && last.at - before.at < TOGETHER_MS ? this.#anyone() : last.owner;
  }

  /** Who last ran code, and who did before them. A framework draws their changes in a later task. */
  get lastRuns(): readonly { owner: Owner; at: number }[] {
    return this.#lastRuns;
  }

  async #follow(owner: Owner): Promise<void> {
    const following: { owner?: Owner; left: number } = { owner, left: MICROTASKS };
    this.#following = following;
    // oxlint-disable-next-line typescript/await-thenable -- each `await` takes one microtask
    while (following.left-- > 0) await undefined;
    this.#following = undefined;
    const last = { owner: following.owner ?? this.#anyone(), at: now() };
    this.#lastRuns = [last, ...this.#lastRuns.filter((run) => run.owner !== last.owner)].slice(
      0,
      2,
    );
  }

  get #isIdle(): boolean {
    return this.open.size === 0 && !this.isGuarding;
  }

  get #hasUserJustActed(): boolean {
    return now() - this.userActedAt < USER_MS;
  }

  #anyone(): Owner {
    const calls = [...this.open];
    const isUsers = this.#hasUserJustActed && calls.every(({ settings }) => settings.orders);
    if (isUsers) return USER;
    return { calls: calls.length === 0 && this.standIn ? [this.standIn] : calls, sure: false };
  }

  #ownerOfEvent(): Owner | undefined {
    const event = currentEvent();
    if (!event?.target) return undefined;
    const target = (event.target instanceof IDBRequest && event.target.transaction) || event.target;
    const isUsers = event.isTrusted && USER_INPUT.some((type) => event instanceof type);
    return this.#claimed.get(event) ?? this.#claimed.get(target) ?? (isUsers ? USER : undefined);
  }

  #namedIn(stack: string): TracedCall | undefined {
    return [...this.open].find((call) => stack.includes(call.frameName));
  }
}

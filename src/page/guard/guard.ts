import { Habits, identityOf } from '../../core/calls/guard/habits.ts';
import { answerFor, isAnalytics, isKnownRead, mayLeave } from '../../core/calls/guard/judge.ts';
import { renewsLogin } from '../../core/calls/trace/renewal.ts';
import {
  describeHeld,
  type Mark,
  type Orders,
  type Outgoing,
} from '../../core/calls/guard/outgoing.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { GuardMessage } from '../../core/calls/protocol/messages.ts';
import { REFUSED, type HeldAnswer, type Release } from '../../core/tools/guarding.ts';
import type { Answered } from '../../core/tools/trace.ts';
import { isWatched } from '../attention.ts';
import { msSince, now } from '../builtins.ts';
import { pageStack } from '../outcomes.ts';
import { PAGE, TracedCall, USER, type Owner } from '../trace/traced-call.ts';
import type { Tracer } from '../trace/tracer.ts';
import { watchMadeUpContent } from './made-up-content.ts';
import { Waits } from './waits.ts';

/** The guarded call that some code is put down to. Without `call`, the host decides which it is. */
export interface Blame {
  orders: Orders;
  call?: TracedCall;
  unsure?: true;
  /** One of the page's own timers is running, which may send what a call has changed. */
  background?: true;
}

/** What happens to a request. `done` takes the answer that the server gave to one that was let go. */
export interface Decision {
  release: Release;
  done?: (answer: Answered) => void;
}

/** A page has loaded by then, if nobody has used it sooner. */
const LOADING_MS = 10_000;
/** Code that runs this soon after a timer began is taken for that timer's. */
const TICK_MS = 50;
/** How long after a guarded call the page's own timers are held, since one may be an autosave. */
const AUTOSAVE_MS = 10_000;
/** For this long, the page's timers may have something of the user's to save. */
const UNSAVED_MS = 60_000;
/** The network's guard may outlast its host by this long. */
const MARKS_MS = 15_000;
const MOST_HELD = 1000;
const UNAUTHORIZED = 401;

/** Decides which of a document's requests leave. It goes on doing so when its host has gone. */
export class Guard {
  readonly habits: Habits = new Habits();
  readonly waits: Waits = new Waits();
  /** When a login was last renewed. What the page stores then is the new login. */
  renewedAt = -Infinity;
  /** The page has started a worker, whose work no probe can follow. */
  hasWorkers = false;
  /** It is rehearsed in a profile that lasts, so the document itself holds all that could change that. */
  isSealed = false;

  readonly #tracer: Tracer;
  readonly #send: (message: GuardMessage) => void;
  /** What was held stays held, whoever tries it again. */
  readonly #held = new Map<string, Blame & { at: number }>();
  readonly #questions = new Map<number, (release: Release) => void>();
  #orders?: Orders;
  #isHolding = false;
  #hasHost = false;
  #marksUntil = 0;
  #stoodDownAt = -Infinity;
  /** When the user last typed, or a call that may write last began. */
  #changedAt = -Infinity;
  #unguardedAt = -Infinity;
  #hasBeenUsed = false;
  /** A renewal may use up the login, so one that a made-up 401 has caused must not leave. */
  #hasFakedSignOut = false;
  #asked = 0;
  #turn = 0;

  constructor(tracer: Tracer, send: (message: GuardMessage) => void) {
    this.#tracer = tracer;
    this.#send = send;
  }

  /** While it is false, no request is looked at. */
  readonly isActive = (): boolean => this.#tracer.isGuarding || this.marks;

  /** While it is false, nobody needs to know what the page is doing. */
  readonly isAwake = (): boolean => isWatched() || this.isActive();

  /** A panel that opens later must know what the page sends as it loads, and from its intervals. */
  readonly isListening = (): boolean =>
    this.isAwake() || this.habitOf(this.#tracer.current()) === 'loading' || this.#isTicking;

  /** The network's guard is up, and lets a write through only if it is marked. */
  get marks(): boolean {
    return this.#marksUntil > 0 && now() < this.#marksUntil;
  }

  get isRehearsed(): boolean {
    return this.#orders?.mode === 'rehearse';
  }

  /** With `isSuspect`, the document may have loaded what a guarded call stored, so it has no habits. */
  async raise(orders: Orders, isSuspect = false): Promise<void> {
    const turn = ++this.#turn;
    // What the page sends during the wait may reach the network, by way of a worker, after its guard is up.
    this.markForAWhile();
    if (isSuspect) this.habits.clear();
    else if (!this.#isHolding) await this.waits.calm(this.#tracer.userActedAt);
    // The host may have stood down, or gone, during that wait.
    if (turn !== this.#turn) return;
    if (!this.isRehearsed && orders.mode === 'rehearse') watchMadeUpContent(this.#tracer);
    if (!this.isRehearsed) this.#orders = orders;
    this.#tracer.isGuarding = this.#isHolding = this.#hasHost = this.#hasBeenUsed = true;
    this.#marksUntil = Infinity;
    this.#setStandIn(new TracedCall({ id: '', orders: this.#orders }, () => {}));
  }

  standDown(marks: boolean): void {
    this.#turn++;
    if (this.isRehearsed) return;
    if (this.#isHolding) this.#stoodDownAt = now();
    this.#isHolding = false;
    this.#setStandIn(undefined);
    this.#marksUntil = marks ? Infinity : 0;
  }

  /** The network's guard is up for another tab, which shares a service worker with this one. */
  markForAWhile(): void {
    this.#marksUntil = Math.max(this.#marksUntil, now() + MARKS_MS);
  }

  /** With nobody left to ask, whatever waits is refused. */
  loseHost(): void {
    const { marks } = this;
    this.#hasHost = false;
    this.standDown(false);
    if (marks) this.markForAWhile();
    for (const question of this.#questions.keys()) this.release(question, REFUSED);
  }

  callStarted({ settings: { orders } }: TracedCall): void {
    this.#hasBeenUsed = this.#hasHost = true;
    if (orders) this.#tracer.isGuarding = true;
    else this.expectWrites();
  }

  /** A call that may write has begun, and what it sets off in this document may have no known owner. */
  expectWrites(): void {
    this.#changedAt = this.#unguardedAt = now();
  }

  userActed(hasTyped: boolean): void {
    this.#hasBeenUsed = true;
    this.#tracer.userActedAt = now();
    if (hasTyped) this.#changedAt = now();
    if (this.marks) this.tell({ type: 'user-acted' });
  }

  tell(message: GuardMessage): void {
    if (this.#hasHost) this.#send(message);
  }

  /** Whether a request that the owner makes now would be learnt as one of the page's habits. */
  habitOf(owner: Owner): Parameters<Habits['learn']>[1] | undefined {
    if (owner !== PAGE && (owner.sure || owner.calls.length > 0)) return undefined;
    if (!this.#hasBeenUsed && now() < LOADING_MS) return 'loading';
    if (owner !== PAGE || this.isRehearsed) return undefined;
    return this.#isTicking ? 'timer' : 'other';
  }

  /** The guarded call whose work the owner's code is, or may be. */
  callBehind(owner: Owner): Blame | undefined {
    const guarded = owner.calls.filter(({ settings }) => settings.orders);
    // A call that has ended is among them only if the code is known to follow from it.
    const ended = guarded.find((call) => !this.#tracer.open.has(call));
    const call = ended ?? (guarded.length === owner.calls.length ? guarded[0] : undefined);
    if (!call || (!owner.sure && now() - call.endedAt > UNSAVED_MS)) return undefined;
    const orders = call.settings.orders!;
    // For a stand-in, the host knows better which call it was.
    return call.settings.id ? { call, orders, unsure: owner.sure ? undefined : true } : { orders };
  }

  /** Gives the mark with which a request leaves, or else whom to blame for holding it. */
  judge(request: Outgoing, owner: Owner): Mark | Blame {
    const blame = this.callBehind(owner) ?? this.#blameStray(request, owner);
    if (!blame) return 'pass';
    const { orders, call, unsure } = blame;
    const isRehearsal = orders.mode === 'rehearse';
    // A call may have restarted one of the page's polls, and is not to blame for that.
    const mayBePages = !call?.isRunning || unsure;
    if (mayBePages && this.habits.isRoutine(request, isRehearsal)) return 'pass';
    if (renewsLogin(request) && (!isRehearsal || !(call ?? this.#hasFakedSignOut))) {
      this.renewedAt = now();
      return 'read';
    }
    if (!mayLeave(request, orders, this.habits)) return blame;
    return request.method === 'POST' ? 'read' : 'pass';
  }

  /** A mark shows in the page's service worker, so it is left off where nothing looks for it. */
  needsMark({ method }: Outgoing, mark: Mark): boolean {
    return mark !== 'pass' || (this.marks && (method !== 'GET' || this.isRehearsed));
  }

  isKnownRead(request: Outgoing, call: TracedCall): boolean {
    return isKnownRead(request, call.settings.readRequests ?? [], this.habits);
  }

  /** Whether the network's guard may answer instead, so that a mock in between gets its turn. */
  mayDefer({ orders, call }: Blame): boolean {
    const isWatched = call && this.#tracer.open.has(call) && this.#isHolding && this.#hasHost;
    return Boolean(orders.hasMocks && isWatched && !navigator.serviceWorker?.controller);
  }

  /** Holds a request, and asks the user about it where they want that. */
  async hold(request: Outgoing, blame: Blame): Promise<Decision> {
    const { mode, asks: wantsToAsk } = blame.orders;
    // A write that the user is running must not be lost, even if it looks like analytics or the page's own.
    const isWorthAsking = mode === 'hold' || !(blame.background ?? isAnalytics(request));
    const asks = wantsToAsk && this.#hasHost && isWorthAsking;
    if (!asks) {
      const answer = this.refuse(request, blame);
      return {
        release:
          answer === 'hang' && blame.call
            ? await this.waits.hang(blame.call.cancelled.signal)
            : answer,
      };
    }
    const question = ++this.#asked;
    const released = new Promise<Release>((resolve) => this.#questions.set(question, resolve));
    this.#report(request, blame, undefined, question);
    const release = await released;
    if (release === 'send') this.#held.delete(identityOf(request) ?? '');
    const sentAt = now();
    const done = (answer: Answered): void =>
      this.tell({ type: 'released', question, answer: { ...answer, durationMs: msSince(sentAt) } });
    return { release, done };
  }

  /** Holds a request with no question, and gives its answer. */
  refuse(request: Outgoing, blame: Blame): HeldAnswer {
    const answer = answerFor(request, blame.orders);
    this.#hasFakedSignOut ||= answer === UNAUTHORIZED;
    // Nobody needs to hear of the page's own analytics, or of the heartbeat of a page that is thrown away.
    const isHeartbeat =
      this.isRehearsed && blame.background && this.habits.isRoutineAddress(request);
    if (!(isAnalytics(request) || isHeartbeat) || blame.call) this.#report(request, blame, answer);
    return answer;
  }

  release(question: number, release: Release): void {
    this.#questions.get(question)?.(release);
    this.#questions.delete(question);
  }

  /** Gives the way to end a timer or a request, if the end of a run must wait for it. */
  beginLateWork(owner: Owner): (() => void) | undefined {
    return this.callBehind(owner) && this.waits.beginLateWork(owner.sure);
  }

  /** Whether a poll is sending, and not what the user has done since its tick began. */
  get isPolling(): boolean {
    const { slowTickAt, tickedAt, userActedAt } = this.#tracer;
    return this.#isTicking && slowTickAt === tickedAt && slowTickAt > userActedAt;
  }

  get #isTicking(): boolean {
    return now() - this.#tracer.tickedAt < TICK_MS;
  }

  #setStandIn(call: TracedCall | undefined): void {
    if (this.#tracer.standIn) this.#tracer.standIn.endedAt = now();
    this.#tracer.standIn = call;
  }

  #report(request: Outgoing, blame: Blame, answer?: HeldAnswer, question?: number): void {
    const { call, unsure, background } = blame;
    const identity = identityOf(request);
    if (this.#held.size >= MOST_HELD) this.#held.delete(this.#held.keys().next().value!);
    if (identity && !this.#held.has(identity)) this.#held.set(identity, { ...blame, at: now() });
    const pending = question !== undefined || answer === 'hang' || undefined;
    const held = {
      ...describeHeld(request, answer),
      unsure,
      background,
      pending,
      sentFrom: pageStack(),
    };
    const isShort = request.url.length + (request.body?.length ?? 0) <= LIMITS.errorSize;
    const whole = this.isRehearsed && !unsure && isShort ? request : undefined;
    this.tell({ type: 'held', request: held, whole, call: call?.settings.id, question });
  }

  /** Code that no guarded call is known to have caused may still be sending that call's write. */
  #blameStray(request: Outgoing, owner: Owner): Blame | undefined {
    const orders = this.#orders;
    if (!orders) return undefined;
    const background = owner === PAGE || undefined;
    if (this.isRehearsed) return { orders, background };
    if (owner === USER || owner.calls.some(({ settings }) => !settings.orders)) return undefined;

    if (!this.#isHolding && now() - this.#unguardedAt < LIMITS.pendingMs) return undefined;
    const earlier = this.#held.get(identityOf(request) ?? '');
    // A slow poll of the page's own looks like an autosave, and must not be held for good.
    if (earlier && (!earlier.background || now() - earlier.at < UNSAVED_MS)) return earlier;
    if (!background) return this.#isHolding ? { orders } : undefined;
    const isRecent = this.#isHolding || now() - this.#stoodDownAt < AUTOSAVE_MS;
    return isRecent && now() - this.#changedAt > UNSAVED_MS ? { orders, background } : undefined;
  }
}

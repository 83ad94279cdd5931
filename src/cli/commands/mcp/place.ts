import type { Frame } from '../../../core/tools/host.ts';
import type { Session } from '../../../node/session.ts';

/** What a proxy answers while the server behind it is away. */
const GATEWAY_STATUSES = [502, 503, 504];

/** One try at loading an address. Each method says whether no other load was asked for meanwhile. */
interface Attempt {
  url: string;
  /** It counts from 1. */
  number: number;
  isCurrent(): boolean;
  succeed(): boolean;
  fail(message: string, top: Frame | undefined): boolean;
}

/** Where a page is meant to be, through failed loads and crashes. */
export class Place {
  #wanted?: { url: string; attempts: number };
  /** The last address that was asked for and loaded. */
  #loaded: string;
  /** The last trusted address that the tab showed, however it got there. */
  #shown: string;
  #failure?: { message: string; documentId?: string };

  constructor(url: string) {
    this.#loaded = this.#shown = url;
  }

  get address(): string {
    return this.#wanted?.url ?? this.#shown;
  }

  ask(url = this.address): void {
    this.#wanted = { url, attempts: 0 };
  }

  attempt(): Attempt {
    const wanted = (this.#wanted ??= { url: this.#shown, attempts: 0 });
    const isCurrent = (): boolean => this.#wanted === wanted;
    const end = (failure?: { message: string; documentId?: string }): boolean => {
      if (!isCurrent()) return false;
      this.#wanted = undefined;
      this.#failure = failure;
      if (!failure) this.#loaded = this.#shown = wanted.url;
      return true;
    };
    return {
      url: wanted.url,
      number: ++wanted.attempts,
      isCurrent,
      succeed: () => end(),
      fail: (message, top) => end({ message, documentId: top?.documentId }),
    };
  }

  /** Why the last load failed, for as long as the tab shows what that left. */
  failureOf(top: Frame | undefined): string | undefined {
    return this.#failure?.documentId === top?.documentId ? this.#failure?.message : undefined;
  }

  /** Notes where the tab is. True if it shows only that its server is away, and so needs a load. */
  follow(session: Session): boolean {
    const [top] = session.host.frames();
    if (!top || !session.page.trusts(top.url)) return false;
    const { status, httpStatus = 0, url } = top;
    if (status !== 'broken' && !GATEWAY_STATUSES.includes(httpStatus)) {
      if (status === 'ready') this.#shown = url;
      return false;
    }
    if (this.failureOf(top) !== undefined) return false;
    // Any other address may be where a call sent its form, and asking again would repeat that call.
    this.ask(url === this.#shown ? url : this.#loaded);
    return true;
  }
}

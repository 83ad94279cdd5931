import { withoutQuery } from '../../base/sites.ts';

export interface PageRequest {
  method: string;
  url: string;
  /** Where it is text. Two GraphQL queries differ in nothing else. */
  body?: string;
}

/** What has been seen of one request, or of all requests for one path. */
interface History {
  /** Repeats since the last reset. Requests that go out together count as one. */
  rounds: number;
  firstAt: number;
  lastAt: number;
  open: number;
  /** Until then, another request continues a poll that has just been answered. */
  continuesUntil: number;
}

const TOGETHER_MS = 50;
/** A server that holds a request for this long, and is asked again at once, is being long-polled. */
const HELD_MS = 1000;
const AT_ONCE_MS = 250;
/** Beyond this many, the histories start over, so that a long-lived page costs no more. */
const MAX_HISTORIES = 5000;
/** Timestamps and random numbers, with which a poll defeats caches. */
const NOISE = /\d*\.\d{6,}|\d{9,}/g;

/** Tells polling from one-off requests, by how a request repeats. */
export class PollDetector {
  readonly #histories = new Map<string, History>();

  /** A call or a new tool makes the same requests worth waiting for again. */
  reset(): void {
    for (const [key, history] of this.#histories) {
      if (history.open === 0 && history.continuesUntil === 0) this.#histories.delete(key);
      else history.rounds = 0;
    }
  }

  /** `key` is shared by the requests that this verdict covers too. Call `end` once it is answered. */
  start(
    { method, url, body = '' }: PageRequest,
    now: number,
  ): { polls: boolean; key: string; end: (now: number) => void } {
    if (this.#histories.size > MAX_HISTORIES) this.#histories.clear();
    const key = `${method} ${withoutQuery(url)}`.replace(NOISE, '');
    const exactKey = `${key} ${url.slice(-1000)} ${body.slice(0, 1000)}`.replace(NOISE, '');
    const exact = this.#note(exactKey, now);
    const repeatsExactly = exact.rounds >= 3 || now < exact.continuesUntil;
    // A poll with a cursor changes its query each time, but so does a list that comes in pages.
    const path = repeatsExactly ? undefined : this.#note(key, now);
    const repeatsPath =
      path !== undefined &&
      (path.rounds >= 12 ||
        (method === 'GET' &&
          (now < path.continuesUntil || (path.rounds >= 4 && now - path.firstAt > 2000))));
    const polls = repeatsExactly || repeatsPath;

    const end = (endedAt: number): void => {
      const wasHeld = endedAt - now >= HELD_MS;
      exact.open--;
      exact.continuesUntil = polls || wasHeld ? endedAt + AT_ONCE_MS : 0;
      if (!path) return;
      path.open--;
      path.continuesUntil = repeatsPath || endedAt - now >= 5 * HELD_MS ? endedAt + AT_ONCE_MS : 0;
    };
    return { polls, key: repeatsPath ? key : exactKey, end };
  }

  #note(key: string, now: number): History {
    const fresh = { rounds: 0, firstAt: now, lastAt: now, open: 0, continuesUntil: 0 };
    const history = this.#histories.get(key) ?? fresh;
    this.#histories.set(key, history);
    if (history.rounds === 0) history.firstAt = now;
    if (history.open === 0 || now - history.lastAt > TOGETHER_MS) {
      history.rounds++;
      history.lastAt = now;
    }
    history.open++;
    return history;
  }
}

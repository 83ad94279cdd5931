import { operationsOf } from '../trace/describe-request.ts';
import type { Outgoing } from './outgoing.ts';

/** Server actions and RPC calls share one address, and differ in one of these. */
const ACTION_HEADERS = ['next-action', 'x-amz-target', 'soapaction', 'x-server-id'];
/** Timestamps and random numbers, with which a page defeats caches. */
const NOISE = /\d*\.\d{6,}|\b1\d{9}(?:\d{3})?\b/g;
/** Past this many, no more are learnt, so that a long-lived page costs no more. */
const MOST_HABITS = 2000;
const LONGEST_BODY = 16 * 1024;

/** The same for two requests that do the same. A body that was not read equals no other. */
export function identityOf({
  method,
  url,
  body = '',
  isOpaque,
  headers,
}: Outgoing): string | undefined {
  if (isOpaque || body.length > LONGEST_BODY) return undefined;
  return [
    method,
    url.replace(NOISE, ''),
    ...ACTION_HEADERS.map((name) => headers[name]),
    body,
  ].join(' ');
}

/** What a page requests by itself, when no call and no user has asked for anything. */
export class Habits {
  readonly #keys = new Set<string>();

  /** `loading`: the page is starting. `timer`: one of its timers sent it. */
  learn(request: Outgoing, when: 'loading' | 'timer' | 'other'): void {
    const isGet = request.method === 'GET';
    const keys = [
      (isGet || when === 'loading') && readKeysOf(request),
      !isGet && when !== 'other' && [...routineKeysOf(request), addressKeyOf(request)],
    ];
    for (const key of keys.flat()) if (key && this.#keys.size < MOST_HABITS) this.#keys.add(key);
  }

  clear(): void {
    this.#keys.clear();
  }

  /** The page has made this GET, or made this POST as it loaded. */
  hasRead(request: Outgoing): boolean {
    return readKeysOf(request).some((key) => this.#keys.has(key));
  }

  /** The page sends this again and again. Unless `exactly`, a POST's numbers may differ. */
  isRoutine(request: Outgoing, exactly: boolean): boolean {
    const keys = routineKeysOf(request).slice(0, exactly ? 1 : 2);
    return keys.some((key) => this.#keys.has(key));
  }

  /** The page sends something to this address again and again, though perhaps not this. */
  isRoutineAddress(request: Outgoing): boolean {
    return this.#keys.has(addressKeyOf(request));
  }
}

function addressKeyOf({ method, url }: Outgoing): string {
  return `address ${method} ${url.replace(NOISE, '')}`;
}

function readKeysOf(request: Outgoing): string[] {
  const { method, url, body } = request;
  if (method !== 'GET' && method !== 'POST') return [];
  const ids = method === 'POST' ? operationsOf(body).map(({ persisted }) => persisted) : [];
  const persisted = ids.length > 0 && ids.every(Boolean) ? `${url} ${ids.join()}` : undefined;
  return [identityOf(request), persisted].flatMap((key) => (key ? `read ${key}` : []));
}

function routineKeysOf(request: Outgoing): string[] {
  const exact = identityOf(request)?.replace(NOISE, '');
  if (!exact) return [];
  const shape = request.method === 'POST' ? [`shape ${exact.replace(/\d+/g, '0')}`] : [];
  return [`routine ${exact}`, ...shape];
}

import { madeUpAnswer } from '../../core/calls/guard/made-up-answer.ts';
import {
  HELD_HEADER,
  withMark,
  type Mark,
  type Outgoing,
} from '../../core/calls/guard/outgoing.ts';
import type { HeldAnswer } from '../../core/tools/guarding.ts';
import { defineProperty, nextTask } from '../builtins.ts';
import { intercept, isObject, type Interceptor } from '../intercept.ts';
import type { RecorderHook } from '../recorder-hook.ts';
import { textOfResponse } from '../trace/bodies.ts';
import type { Owner } from '../trace/traced-call.ts';
import { addressOf, type Tracer } from '../trace/tracer.ts';
import type { Blame, Guard } from './guard.ts';
import {
  bodyOf,
  headersOf,
  isOnNetwork,
  methodNamed,
  readBlob,
  withSettingsReadOnce,
} from '../outgoing.ts';

const { Blob, Promise, Request, Response } = window;

/** The settings of a `Request` that a copy at another address needs. */
const SETTINGS = `method headers mode credentials cache redirect referrer referrerPolicy integrity
  keepalive signal`.split(/\s+/) as (keyof Request & keyof RequestInit)[];

/** One call of `fetch`, and the way to make it after all. */
interface Fetching {
  request: Outgoing;
  owner: Owner;
  signal?: AbortSignal | null;
  send: (mark: Mark) => Promise<Response>;
}

/** Goes around the tracer's own wrapper, which therefore sees only the requests that leave. */
export function guardFetch(
  guard: Guard,
  tracer: Tracer,
  recorder: () => RecorderHook['aroundFetch'],
): void {
  /** Counts the wait as the owner's work, and gives what follows it to the owner too. */
  const asWorkOf = <T>(owner: Owner, promise: Promise<T>): Promise<T> => {
    const end = tracer.begin(owner);
    return promise.finally(() => {
      end();
      tracer.resume(owner);
    });
  };

  const decide = (fetching: Fetching): Promise<Response> => {
    const verdict = guard.judge(fetching.request, fetching.owner);
    if (typeof verdict === 'string') return fetching.send(verdict);
    const held = guard.mayDefer(verdict) ? defer(fetching, verdict) : hold(fetching, verdict);
    return asWorkOf(fetching.owner, unlessAborted(held, fetching.signal));
  };

  const hold = async ({ request, send }: Fetching, blame: Blame): Promise<Response> => {
    const { release, done } = await guard.hold(request, blame);
    if (release !== 'send') return responseOf(request, release);
    const answer = send('released');
    answer.then(
      async (response) => {
        const responseBody = response.status >= 400 ? await textOfResponse(response) : undefined;
        done?.({ status: response.status || undefined, responseBody });
      },
      () => done?.({}),
    );
    return answer;
  };

  const defer = async ({ request, owner, send }: Fetching, blame: Blame): Promise<Response> => {
    const response = await send('hold');
    if (response.headers.has(HELD_HEADER) || response.type === 'opaque') {
      return responseOf(request, guard.refuse(request, blame));
    }
    const { status } = response;
    const update = tracer.request(request, owner);
    update({ status, responseBody: status >= 400 ? await textOfResponse(response) : undefined });
    return response;
  };

  const guarded = (raw: unknown[], proceed: (...args: unknown[]) => unknown): unknown => {
    const args = withSettingsReadOnce(raw);
    const [input, init] = args;
    const given: Partial<Request> = input instanceof Request ? input : {};
    const settings = (isObject(init) ? init : {}) as RequestInit;
    const url = addressOf(given.url ?? (isObject(input) && 'url' in input ? input : String(input)));
    if (!isOnNetwork(url)) return proceed(...args);
    const owner = tracer.current();
    const { method = given.method, headers = given.headers, signal = given.signal } = settings;
    const line = { kind: 'fetch' as const, method: methodNamed(method), url };
    const request = { ...line, headers: headersOf(headers), ...bodyOf(settings.body) };
    const sendWith = (sent: unknown) => (mark: Mark) =>
      tracer.run(owner, () =>
        guard.needsMark(request, mark) ? proceed(withMark(url, mark), sent) : proceed(...args),
      ) as Promise<Response>;
    const sent = input instanceof Request ? { ...settingsOf(input), ...settings } : init;
    const unread = settings.body ?? (given.body && !given.bodyUsed ? input : undefined);
    if (!(unread instanceof Request || unread instanceof Blob)) {
      return decide({ request, owner, signal, send: sendWith(sent) });
    }

    const reading = unread instanceof Request ? unread.clone().blob() : Promise.resolve(unread);
    const read = reading.then(async (blob) => ({ blob, text: await readBlob(blob) }));
    return asWorkOf(owner, read).then(({ blob, text }) => {
      // The tracer and a test's mocks can read a body only if it is text.
      const body = /json|graphql/.test(blob.type) && !text.isOpaque ? text.body : blob;
      const send = sendWith(unread === input ? { ...(sent as object), body } : sent);
      return decide({ request: { ...request, isOpaque: undefined, ...text }, owner, signal, send });
    });
  };
  const recorded: Interceptor = (args, proceed, self) => {
    const send = (...given: unknown[]): unknown =>
      guard.isActive() ? guarded(given, proceed) : proceed(...given);
    return recorder()?.(args, send, self) ?? send(...args);
  };
  intercept(window, 'fetch', recorded, () => guard.isActive() || recorder() !== undefined);
}

function settingsOf(request: Request): RequestInit {
  return Object.fromEntries(SETTINGS.map((name) => [name, request[name]]));
}

/** It comes in a later task, as a real answer does, so that a loop of retries cannot hang the page. */
async function responseOf(request: Outgoing, answer: HeldAnswer): Promise<Response> {
  await (answer === 'hang' ? new Promise(() => {}) : nextTask());
  if (typeof answer !== 'number') throw new TypeError('Failed to fetch');
  const { body, ...head } = madeUpAnswer(request, answer);
  const response = new Response(body, head);
  defineProperty(response, 'url', { value: request.url });
  // By way of `JSON.parse`, which watches what is looked for in it.
  defineProperty(response, 'json', {
    value: async (): Promise<unknown> => JSON.parse(await response.text()),
    configurable: true,
    writable: true,
  });
  return response;
}

function unlessAborted<T>(promise: Promise<T>, signal?: AbortSignal | null): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal!.reason as Error);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}

import { requestLabel } from '../../core/host/pending-work.ts';
import type { PageRequest } from '../../core/host/polling.ts';
import { now } from '../builtins.ts';
import { intercept, isObject } from '../intercept.ts';
import type { Activity } from './activity.ts';

const { Promise: NativePromise, Request, URL } = window;

/** Reading a body to its end is part of the request. Reading it piece by piece is a stream. */
const WHOLE_BODY = ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'];
const STREAM_TYPE = /event-stream|ndjson|jsonl|x-mixed-replace/i;

/**
 * Counts the requests that scripts make as pending work. In the CLI the browser reports them too,
 * but not whether a body is read whole or as a stream.
 */
export function watchRequests(activity: Activity): void {
  const finish = (polls: boolean, end?: () => void): void => {
    if (polls) activity.polledAt = now();
    else activity.touch();
    end?.();
  };
  const begin = (request: PageRequest): { polls: boolean; end: () => void } => {
    const { polls, end } = activity.work.beginRequest(request);
    let ended = false;
    return { polls, end: () => void (ended ||= (finish(polls, end), true)) };
  };

  const polled = new WeakSet<object>();
  intercept(window, 'fetch', (args, proceed) => {
    const answer = proceed(...args);
    if (!(answer instanceof NativePromise)) return answer;
    const [input, init] = args;
    const given = input instanceof Request ? input : { url: input, method: 'GET' };
    const { method = given.method, body } = isObject(init) ? init : {};
    const { polls, end } = begin(describe(method, given.url, body));
    return afterwards(answer, (response) => {
      if (polls && isObject(response)) polled.add(response);
      end();
    });
  });
  for (const method of WHOLE_BODY) {
    intercept(Response.prototype, method, (args, proceed, self) => {
      const body = proceed(...args);
      if (!(body instanceof NativePromise && self instanceof Response && self.url)) return body;
      const polls = polled.has(self);
      const end = polls ? undefined : activity.work.begin({ label: requestLabel(self.url) });
      return afterwards(body, () => finish(polls, end));
    });
  }

  const opened = new WeakMap<object, unknown[]>();
  intercept(XMLHttpRequest.prototype, 'open', (args, proceed, self) => {
    // Opening it again drops the request under way, with no event.
    sent.get(self as object)?.();
    proceed(...args);
    opened.set(self as object, args);
  });
  const sent = new WeakMap<object, () => void>();
  intercept(XMLHttpRequest.prototype, 'send', (args, proceed, self) => {
    const xhr = self as XMLHttpRequest;
    const [method, url] = opened.get(xhr) ?? [];
    proceed(...args);
    if (url === undefined || xhr.readyState === xhr.DONE) return;
    const { end } = begin(describe(method, url, args[0]));
    const isOver = (): boolean =>
      xhr.readyState === xhr.DONE || STREAM_TYPE.test(xhr.getResponseHeader('content-type') ?? '');
    if (!sent.has(xhr)) {
      // A capturing listener runs before the page's own, which may start the next request.
      xhr.addEventListener('readystatechange', () => isOver() && sent.get(xhr)?.(), true);
    }
    sent.set(xhr, end);
  });

  const watchStorage = (prototype: object, method: string, events: string[]): void =>
    intercept(prototype, method, (args, proceed) => {
      const request = proceed(...args) as EventTarget;
      const { end } = begin({ method, url: `IndexedDB ${String(args[0])}` });
      for (const event of events) request.addEventListener(event, end);
      return request;
    });
  watchStorage(IDBFactory.prototype, 'open', ['success', 'error']);
  watchStorage(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
}

function describe(method: unknown, address: unknown, body: unknown): PageRequest {
  const isAddress = typeof address === 'string' || address instanceof URL;
  return {
    method: typeof method === 'string' ? method.toUpperCase() : 'GET',
    url: (isAddress && URL.parse(address, document.baseURI)?.href) || 'an unknown address',
    body: typeof body === 'string' ? body : undefined,
  };
}

/** Gives a new promise, so that a rejection that the page ignores still reaches its console. */
function afterwards(promise: Promise<unknown>, onEnd: (value?: unknown) => void): Promise<unknown> {
  return promise.then(
    (value) => (onEnd(value), value),
    (error: unknown) => {
      onEnd();
      throw error;
    },
  );
}

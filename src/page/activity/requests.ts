import { shownBody, splitMark, type Outgoing } from '../../core/calls/guard/outgoing.ts';
import { requestLabel } from '../../core/calls/host/pending-work.ts';
import type { PageRequest } from '../../core/calls/host/polling.ts';
import {
  describeRequest,
  intentOf,
  type RequestStart,
} from '../../core/calls/trace/describe-request.ts';
import { mayHaveNamedSecret } from '../../core/secrets/named-values.ts';
import type { TracedRequest } from '../../core/tools/trace.ts';
import { judgeRequest } from '../../core/calls/trace/writes.ts';
import { linesWithoutProbe } from '../../core/calls/thrown.ts';
import { msSince, now, quietly } from '../builtins.ts';
import type { Guard } from '../guard/guard.ts';
import { bodyOf, headersOf, methodNamed, withSettingsReadOnce } from '../outgoing.ts';
import { intercept, isObject } from '../intercept.ts';
import { describeUnread, STREAM_TYPE, textOfResponse, textOfXhr } from '../trace/bodies.ts';
import { PAGE, type Owner } from '../trace/traced-call.ts';
import { addressOf, type Tracer } from '../trace/tracer.ts';
import type { Activity } from './activity.ts';

const { Promise: NativePromise, Request, Response } = window;

/** Reading a body to its end is part of the request. Reading it piece by piece is a stream. */
const WHOLE_BODY = ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'];

type Answer = Pick<TracedRequest, 'status' | 'failure' | 'responseBody'>;

interface Given extends Pick<RequestStart, 'kind' | 'body'> {
  headers?: unknown;
  /** The body of a `Request`, which can only be read later. */
  text?: Promise<string>;
}

interface OpenRequest {
  polls: boolean;
  owner: Owner;
  update: (change: Partial<TracedRequest>) => void;
  end: (answer: Answer) => void;
}

/**
 * Traces the requests that scripts make, and counts them as pending work. In the CLI the browser
 * reports them too, but not who made them, or whether a body is read whole or as a stream.
 */
export function watchRequests(activity: Activity, tracer: Tracer, guard: Guard): void {
  const finish = (polls: boolean, end?: () => void): void => {
    if (polls) activity.polledAt = now();
    else activity.touch();
    end?.();
  };
  const begin = (request: PageRequest, start?: RequestStart): OpenRequest => {
    const { polls, end } = activity.work.beginRequest(request);
    const found = tracer.current();
    // A poll is the page's own, unless a call is known to have made it.
    const owner = polls && !found.sure ? PAGE : found;
    const update = start ? tracer.request({ ...start, pending: true }, owner) : () => {};
    const endOwnWork = tracer.begin(owner);
    const endLateWork = owner.sure ? guard.beginLateWork(owner) : undefined;
    const sentAt = now();
    let ended = false;
    const endOnce = (answer: Answer): void => {
      if (ended) return;
      ended = true;
      update({ ...answer, pending: undefined, durationMs: msSince(sentAt) });
      endOwnWork();
      endLateWork?.();
      finish(polls, end);
    };
    return { polls, owner, update, end: endOnce };
  };
  const beginHttp = (
    { kind, body, headers, text }: Given,
    method: unknown,
    address: unknown,
  ): OpenRequest => {
    const { url, mark } = splitMark(addressOf(address));
    const line = { method: methodNamed(method), url };
    const headerNames = tracer.open.size > 0 ? Object.keys(headersOf(headers)) : undefined;
    const start = { kind, ...line, body, headerNames };
    // The guard reports a request that it has held, whatever became of it.
    const isTraced = mark !== 'hold' && mark !== 'released';
    const pending = { ...line, body: typeof body === 'string' ? body : undefined };
    const request = begin(pending, isTraced ? start : undefined);
    const habit = isTraced ? guard.habitOf(tracer.current()) : undefined;
    const [call] = request.owner.sure ? tracer.callsOf(request.owner) : [];

    const look = (sent: unknown): void => {
      const outgoing: Outgoing = { kind, ...line, headers: headersOf(headers), ...bodyOf(sent) };
      if (habit) guard.habits.learn(outgoing, habit);
      if (!call || judgeRequest(describeRequest({ ...start, body: sent })) === undefined) return;
      if (mark === 'read' || guard.isKnownRead(outgoing, call)) request.update({ knownRead: true });
    };
    const lookAtCopy = (sent: string): void => {
      request.update({ ...intentOf(sent), requestBody: shownBody(sent) || undefined });
      look(sent);
    };
    if (text && body === undefined) text.then(lookAtCopy, () => {});
    else if (habit || (call && line.method === 'POST')) look(body);
    return request;
  };

  const isFollowed = ({ owner }: OpenRequest): boolean => tracer.callsOf(owner).length > 0;
  /** A quick trace needs an answer only if it explains a failure, or has a secret for the masker. */
  const wanted = (
    { owner }: OpenRequest,
    status: number,
    body: string | undefined,
  ): string | undefined => {
    const isFull = tracer.callsOf(owner).some(({ settings }) => settings.trace === 'full');
    return body && (status >= 400 || isFull || mayHaveNamedSecret(body)) ? body : undefined;
  };
  const copyAnswer = (request: OpenRequest, response: Response): void => {
    const end = tracer.begin(request.owner);
    const keep = (text: string | undefined): void => {
      const responseBody = wanted(request, response.status, text);
      if (responseBody) request.update({ responseBody });
    };
    void textOfResponse(response)
      .then(keep, () => {})
      .finally(end);
  };

  const polled = new WeakSet<object>();
  /** The answers that may be streams. One is copied only once the page reads it whole. */
  const unread = new WeakMap<object, OpenRequest>();
  intercept(
    window,
    'fetch',
    (raw, proceed) => {
      const args = withSettingsReadOnce(raw);
      const [input, init] = args;
      const isWanted = tracer.open.size > 0 || guard.habitOf(tracer.current()) !== undefined;
      const text = isWanted && input instanceof Request ? copyTextBody(input) : undefined;
      const answer = proceed(...args);
      if (!(answer instanceof NativePromise)) return answer;
      const given: Partial<Request> = input instanceof Request ? input : {};
      const settings = isObject(init) ? init : {};
      const { method = given.method, headers = given.headers } = settings;
      if (!guard.isAwake() && methodNamed(method) === 'GET') return afterwards(answer, () => {});
      const body = settings.body ?? (text ? undefined : (given.body ?? undefined));
      const request = beginHttp({ kind: 'fetch', body, headers, text }, method, given.url ?? input);
      if (body && body === given.body)
        request.update({ requestBody: describeUnread(input as Request) ?? '[a stream]' });
      return afterwards(answer, (response, error) => {
        if (request.polls && isObject(response)) polled.add(response);
        const ending = answerOf(response, error);
        if (response instanceof Response && isFollowed(request)) {
          ending.responseBody = describeUnread(response);
          if (response.status >= 400) copyAnswer(request, response);
          else unread.set(response, request);
        }
        request.end(ending);
        tracer.resume(request.owner);
      });
    },
    guard.isListening,
  );
  for (const method of WHOLE_BODY) {
    intercept(
      Response.prototype,
      method,
      (args, proceed, self) => {
        const request = unread.get(self as object);
        if (request && unread.delete(self as object)) copyAnswer(request, self as Response);
        const body = proceed(...args);
        if (!(body instanceof NativePromise && self instanceof Response && self.url)) return body;
        const polls = polled.has(self);
        const end = polls ? undefined : activity.work.begin({ label: requestLabel(self.url) });
        const owner = tracer.current();
        const endOwnWork = tracer.begin(owner);
        return afterwards(body, () => {
          finish(polls, end);
          endOwnWork();
          tracer.resume(owner);
        });
      },
      guard.isAwake,
    );
  }

  const opened = new WeakMap<object, unknown[]>();
  const sent = new WeakMap<object, OpenRequest>();
  const abort = (xhr: unknown): void => sent.get(xhr as object)?.end({ failure: 'aborted' });
  intercept(
    XMLHttpRequest.prototype,
    'open',
    (args, proceed, self) => {
      // Opening it again drops the request under way, with no event.
      abort(self);
      proceed(...args);
      opened.set(self as object, args);
    },
    guard.isListening,
  );
  intercept(XMLHttpRequest.prototype, 'abort', (args, proceed, self) => {
    abort(self);
    proceed(...args);
  });
  intercept(
    XMLHttpRequest.prototype,
    'send',
    (args, proceed, self) => {
      const xhr = self as XMLHttpRequest;
      const [method, url] = opened.get(xhr) ?? [];
      // The browser refuses such a `send`.
      if (url === undefined || xhr.readyState !== xhr.OPENED) return proceed(...args);
      const endIfOver = (): void => {
        const isStream = STREAM_TYPE.test(xhr.getResponseHeader('content-type') ?? '');
        if (xhr.readyState !== xhr.DONE && !isStream) return;
        const [request, { status }] = [sent.get(xhr)!, xhr];
        const responseBody =
          status && isFollowed(request) ? wanted(request, status, textOfXhr(xhr)) : undefined;
        request.end(status ? { status, responseBody } : { failure: 'failed' });
      };
      // A capturing listener runs before the page's own, which may start the next request.
      if (!sent.has(xhr)) xhr.addEventListener('readystatechange', endIfOver, true);
      const request = beginHttp({ kind: 'xhr', body: args[0] }, method, url);
      const earlier = sent.get(xhr);
      sent.set(xhr, request);
      tracer.claim(xhr, request.owner);
      try {
        return proceed(...args);
      } catch (error) {
        request.end({ failure: 'failed' });
        if (earlier) sent.set(xhr, earlier);
        throw error;
      }
    },
    guard.isListening,
  );

  const watchDatabase = (prototype: object, method: string, events: string[]): unknown =>
    intercept(
      prototype,
      method,
      (args, proceed) => {
        const target = proceed(...args) as EventTarget;
        const { owner, end } = begin({ method, url: `IndexedDB ${String(args[0])}` });
        tracer.claim(target, owner);
        for (const event of events) target.addEventListener(event, () => end({}));
        return target;
      },
      guard.isAwake,
    );
  watchDatabase(IDBFactory.prototype, 'open', ['success', 'error']);
  watchDatabase(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
}

/** A `Request` gives up its body only once, so text is read from a copy. */
function copyTextBody(request: Request): Promise<string> | undefined {
  const isText = request.headers.has('content-type') && !describeUnread(request);
  return isText && !request.bodyUsed && !request.body?.locked ? request.clone().text() : undefined;
}

function answerOf(response: unknown, error: unknown): Answer {
  // An opaque response has the status 0.
  if (isObject(response)) return { status: Number(response.status) || undefined };
  return {
    failure:
      isObject(error) && error.name !== 'TypeError' && error.name !== 'TimeoutError'
        ? 'aborted'
        : 'failed',
  };
}

/** Gives a new promise, so that a rejection that the page ignores still reaches its console. */
function afterwards(
  promise: Promise<unknown>,
  onEnd: (value?: unknown, error?: unknown) => void,
): Promise<unknown> {
  return promise.then(
    (value) => (onEnd(value), value),
    (error: unknown) => {
      onEnd(undefined, error);
      // An error tracker would record the probe's frames as the app's.
      quietly(() => {
        if (isObject(error) && typeof error.stack === 'string')
          error.stack = linesWithoutProbe(error.stack).join('\n');
      });
      throw error;
    },
  );
}

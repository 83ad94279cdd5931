import { madeUpAnswer } from '../../core/calls/guard/made-up-answer.ts';
import {
  HELD_HEADER,
  withMark,
  type Mark,
  type Outgoing,
} from '../../core/calls/guard/outgoing.ts';
import type { HeldAnswer } from '../../core/tools/guarding.ts';
import type { Answered } from '../../core/tools/trace.ts';
import { tryParseJson } from '../../core/base/json/try-parse.ts';
import { defineProperty, nextTask, setTimer } from '../builtins.ts';
import { intercept } from '../intercept.ts';
import { textOfXhr } from '../trace/bodies.ts';
import { addressOf, type Tracer } from '../trace/tracer.ts';
import type { Guard } from './guard.ts';
import { bodyOf, headersOf, isOnNetwork, methodNamed } from '../outgoing.ts';

/** An `XMLHttpRequest` since its latest `open`. */
interface Opened {
  args: unknown[];
  headers: [string, string][];
  /** The properties with which a made-up answer has covered the browser's own. */
  covered: string[];
  /** Set while the request is held. */
  onAbort?: () => void;
}

/** Goes around the tracer's own wrappers, which therefore see only the requests that leave. */
export function guardXhr(guard: Guard, tracer: Tracer): void {
  const { prototype } = XMLHttpRequest;
  // oxlint-disable-next-line typescript/unbound-method -- they are given their `this` by `apply`
  const { open, setRequestHeader } = prototype;
  const opened = new WeakMap<object, Opened>();

  intercept(
    prototype,
    'open',
    (args, proceed, self) => {
      const earlier = opened.get(self as object);
      for (const name of earlier?.covered ?? []) Reflect.deleteProperty(self as object, name);
      opened.set(self as object, { args, headers: [], covered: [] });
      return proceed(...args);
    },
    guard.isAwake,
  );
  intercept(
    prototype,
    'setRequestHeader',
    (args, proceed, self) => {
      proceed(...args);
      opened.get(self as object)?.headers.push([String(args[0]), String(args[1])]);
    },
    guard.isAwake,
  );
  intercept(
    prototype,
    'abort',
    (args, proceed, self) => {
      opened.get(self as object)?.onAbort?.();
      return proceed(...args);
    },
    guard.isActive,
  );

  const guarded = (
    args: unknown[],
    proceed: (...args: unknown[]) => unknown,
    self: unknown,
  ): unknown => {
    const xhr = self as XMLHttpRequest;
    const state = opened.get(xhr);
    const [method, address, ...more] = state?.args ?? [];
    const url = addressOf(String(address));
    if (!state || xhr.readyState !== xhr.OPENED || !isOnNetwork(url)) return proceed(...args);
    const owner = tracer.current();
    const line = { kind: 'xhr' as const, method: methodNamed(method), url };
    const body = line.method === 'GET' ? {} : bodyOf(args[0]);
    const request = { ...line, ...body, headers: headersOf(state.headers) };
    const send = (mark: Mark, onEnd?: () => void): void => {
      if (guard.needsMark(request, mark)) {
        // Only `open` takes an address, and it forgets the headers.
        Reflect.apply(open, xhr, [method, withMark(url, mark), ...more]);
        for (const header of state.headers) Reflect.apply(setRequestHeader, xhr, header);
      }
      if (onEnd) xhr.addEventListener('loadend', onEnd, { once: true, capture: true });
      tracer.run(owner, () => proceed(...args));
    };
    const verdict = guard.judge(request, owner);
    if (typeof verdict === 'string') return send(verdict);
    if (more.length > 0 && !more[0])
      return answer(xhr, state, request, guard.refuse(request, verdict));

    const end = tracer.begin(owner);
    tracer.claim(xhr, owner);
    if (guard.mayDefer(verdict)) {
      return send('hold', () => {
        if (xhr.getResponseHeader(HELD_HEADER)) guard.refuse(request, verdict);
        else tracer.request(request, owner)(answerOf(xhr));
        end();
      });
    }
    const isHeld = (): boolean => opened.get(xhr) === state && state.onAbort !== undefined;
    const fail = (type: string): void => {
      if (!isHeld()) return;
      state.onAbort = undefined;
      finish(xhr, state, {}, type);
      end();
    };
    state.onAbort = () => fail('abort');
    if (xhr.timeout > 0 && !verdict.orders.asks) setTimer(() => fail('timeout'), xhr.timeout);
    void guard.hold(request, verdict).then(async ({ release, done }) => {
      await nextTask();
      if (!isHeld() || release === 'hang') return;
      state.onAbort = undefined;
      if (release === 'send') send('released', () => done?.(answerOf(xhr)));
      else tracer.run(owner, () => answer(xhr, state, request, release));
      end();
    });
    return undefined;
  };
  intercept(prototype, 'send', guarded, guard.isActive);
}

function answerOf(xhr: XMLHttpRequest): Answered {
  return xhr.status ? { status: xhr.status, responseBody: textOfXhr(xhr) } : {};
}

function answer(xhr: XMLHttpRequest, state: Opened, request: Outgoing, given: HeldAnswer): void {
  if (typeof given !== 'number') return finish(xhr, state, {}, 'error');
  const { status, headers, body = '' } = madeUpAnswer(request, given);
  const responses: Partial<Record<XMLHttpRequestResponseType, () => unknown>> = {
    json: () => tryParseJson(body) ?? null,
    blob: () => new Blob([body], { type: headers['content-type'] }),
    arraybuffer: () => new TextEncoder().encode(body).buffer,
    document: () => null,
  };
  const made = responses[xhr.responseType];
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  const properties = {
    status,
    responseURL: request.url,
    response: made ? made() : body,
    ...(!made && { responseText: body }),
    getResponseHeader: (name: string) => headers[name.toLowerCase()] ?? null,
    getAllResponseHeaders: () => lines.join(''),
  };
  finish(xhr, state, properties, 'load');
}

function finish(xhr: XMLHttpRequest, state: Opened, properties: object, type: string): void {
  for (const [name, value] of Object.entries({ ...properties, readyState: xhr.DONE })) {
    defineProperty(xhr, name, { value, configurable: true });
    state.covered.push(name);
  }
  xhr.dispatchEvent(new Event('readystatechange'));
  for (const each of [type, 'loadend']) xhr.dispatchEvent(new ProgressEvent(each));
}

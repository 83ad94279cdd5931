import { madeUpAnswer } from '../../core/calls/guard/made-up-answer.ts';
import { withMark } from '../../core/calls/guard/outgoing.ts';
import { BODY_SIZE } from '../../core/calls/trace/describe-request.ts';
import type { Answer, Exchange } from '../../core/tools/recording.ts';
import { navigationApi } from '../builtins.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import { bodyOf, headersOf, isOnNetwork, methodNamed, readBlob } from '../outgoing.ts';
import { navigates, type Submission } from '../submission.ts';
import { requestOf } from './forms.ts';

export type Sending = Omit<Exchange, 'kept' | 'page'>;

/** What becomes of a request. With `held`, it gets that answer and does not leave. */
export interface Fate {
  held?: Answer;
  /** The network holds each write that the page has not marked. */
  needsMark: boolean;
  answered: (answer: Answer) => void;
}

export type Decide = (request: Sending, submission?: Submission) => Fate;

const addressOf = (given: unknown): string =>
  URL.parse(String(given), document.baseURI)?.href ?? '';

function standInFor(request: Sending, { status = 200, body }: Answer): Response {
  const madeUp = madeUpAnswer(request, status);
  const isJson = body === undefined || /^\s*[[{]/.test(body);
  return new Response(madeUp.body && (body ?? madeUp.body), {
    status,
    headers: isJson ? madeUp.headers : {},
  });
}

export function fetchRecorder(decide: Decide): Interceptor {
  const send = async (
    args: unknown[],
    proceed: (...args: unknown[]) => unknown,
  ): Promise<Response> => {
    const [input, init] = args as [RequestInfo | URL, RequestInit | undefined];
    const given = input instanceof Request ? input : undefined;
    const url = addressOf(given?.url ?? input);
    const blob =
      init?.body instanceof Blob
        ? init.body
        : !init?.body && given?.body
          ? await given.clone().blob()
          : undefined;
    const request: Sending = {
      kind: 'fetch',
      method: methodNamed(init?.method ?? given?.method),
      url,
      headers: headersOf(init?.headers ?? given?.headers),
      ...(blob ? await readBlob(blob) : bodyOf(init?.body)),
      isMultipart: init?.body instanceof FormData,
      sendsCookiesAbroad:
        (init?.credentials ?? given?.credentials) === 'include' &&
        !url.startsWith(`${location.origin}/`),
    };
    if (!isOnNetwork(url)) return proceed(...args) as Promise<Response>;
    (init?.signal ?? given?.signal)?.throwIfAborted();
    const { held, needsMark, answered } = decide(request);
    // A loop of retries must not hang the page.
    if (held) return new Promise((resolve) => setTimeout(resolve, 0, standInFor(request, held)));
    const { method, headers, credentials, signal } = given ?? {};
    const marked = [
      withMark(url, 'read'),
      { method, headers, credentials, signal, body: blob, ...init },
    ];
    const response = (await proceed(...(needsMark ? marked : args))) as Response;
    const { status } = response;
    const isData =
      response.headers.get('content-type')?.includes('json') &&
      Number(response.headers.get('content-length')) <= BODY_SIZE;
    answered({ status });
    if (isData)
      response
        .clone()
        .text()
        .then(
          (body) => answered({ status, body }),
          () => {},
        );
    return response;
  };
  return send;
}

/** Watches every way out but `fetch`, until the signal aborts. */
export function recordOtherRequests(decide: Decide, signal: AbortSignal): void {
  const around = (object: object, name: string, interceptor: Interceptor): void =>
    signal.addEventListener(
      'abort',
      intercept(object, name, interceptor, () => !signal.aborted),
    );
  recordXhr(decide, around);
  around(Navigator.prototype, 'sendBeacon', (args, proceed) =>
    decide({
      kind: 'beacon',
      method: 'POST',
      url: addressOf(args[0]),
      headers: {},
      ...bodyOf(args[1]),
    }).held
      ? true
      : proceed(...args),
  );
  around(WebSocket.prototype, 'send', (args, proceed, socket) =>
    decide({
      kind: 'socket',
      method: 'SEND',
      url: (socket as WebSocket).url,
      headers: {},
      ...bodyOf(args[0]),
    }).held
      ? undefined
      : proceed(...args),
  );

  const seen = new WeakSet<object>();
  const isHeld = (submission: Submission, fields?: FormData): boolean => {
    const held = navigates(submission) && decide(requestOf(submission, fields), submission).held;
    if (!held) seen.add(submission.target!);
    return Boolean(held);
  };
  around(HTMLFormElement.prototype, 'submit', (args, proceed, form) =>
    isHeld({ target: form as HTMLFormElement, submitter: null }) ? undefined : proceed(...args),
  );
  const onSubmit = (event: SubmitEvent): void => {
    // A listener that is added now runs after the page's own, which may send the form themselves.
    const last = (each: Event): void => {
      if (each !== event || event.defaultPrevented || !event.isTrusted || !isHeld(event)) return;
      event.preventDefault();
      const { agentInvoked, respondWith } = event as {
        agentInvoked?: boolean;
        respondWith?: (answer: Promise<unknown>) => void;
      };
      if (agentInvoked) respondWith?.call(event, Promise.resolve('Toolscope held this form.'));
    };
    addEventListener('submit', last, { once: true, signal });
  };
  addEventListener('submit', onSubmit, { capture: true, signal });
  // The window never hears of a form in a shadow root, or of one whose event was stopped.
  const onNavigate = (event: NavigateEvent): void => {
    const { formData, sourceElement: source } = event;
    const form =
      source instanceof HTMLFormElement ? source : (source as HTMLButtonElement | null)?.form;
    if (!form || seen.delete(form)) return;
    if (
      isHeld(
        { target: form, submitter: source === form ? null : (source as HTMLElement) },
        formData ?? undefined,
      )
    )
      event.preventDefault();
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
}

function recordXhr(
  decide: Decide,
  around: (object: object, name: string, interceptor: Interceptor) => void,
): void {
  const opened = new WeakMap<object, Sending & { isAsync: boolean }>();
  const { prototype } = XMLHttpRequest;
  around(prototype, 'open', (args, proceed, xhr) => {
    opened.set(xhr as object, {
      kind: 'xhr',
      method: methodNamed(args[0]),
      url: addressOf(args[1]),
      headers: {},
      isAsync: args[2] !== false,
    });
    return proceed(...args);
  });
  around(prototype, 'setRequestHeader', (args, proceed, xhr) => {
    Object.assign(opened.get(xhr as object)?.headers ?? {}, headersOf([args]));
    return proceed(...args);
  });
  around(prototype, 'send', (args, proceed, self) => {
    const xhr = self as XMLHttpRequest;
    const known = opened.get(xhr);
    if (!known || !isOnNetwork(known.url)) return proceed(...args);
    const { isAsync, ...start } = known;
    const abroad = xhr.withCredentials && !start.url.startsWith(`${location.origin}/`);
    const request = {
      ...start,
      ...bodyOf(args[0]),
      isMultipart: args[0] instanceof FormData,
      sendsCookiesAbroad: abroad,
    };
    const { held, needsMark, answered } = decide(request);
    if (held) {
      const body = held.body ?? madeUpAnswer(request, 200).body!;
      xhr.open('GET', `data:application/json,${encodeURIComponent(body)}`, isAsync);
      return proceed();
    }
    if (needsMark) {
      xhr.open(start.method, withMark(start.url, 'read'), isAsync);
      for (const header of Object.entries(start.headers)) xhr.setRequestHeader(...header);
    }
    const onLoad = (): void => {
      const text =
        xhr.responseType === 'json' ? JSON.stringify(xhr.response) : (xhr.response as unknown);
      answered({ status: xhr.status, body: typeof text === 'string' ? text : undefined });
    };
    xhr.addEventListener('load', onLoad, { once: true });
    return proceed(...args);
  });
}

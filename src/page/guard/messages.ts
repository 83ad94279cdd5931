import { withMark, type Mark, type Outgoing } from '../../core/calls/guard/outgoing.ts';
import { intercept, isObject } from '../intercept.ts';
import { addressOf, type Tracer } from '../trace/tracer.ts';
import type { Guard } from './guard.ts';
import { bodyOf, headersOf, isOnNetwork, methodNamed } from '../outgoing.ts';

/** Guards what leaves with no answer to a script: beacons, deferred fetches and socket messages. */
export function guardMessages(guard: Guard, tracer: Tracer): void {
  /** Gives what `send` gives, or else `whenHeld`. */
  const pass = (request: Outgoing, whenHeld: unknown, send: (url: string) => unknown): unknown => {
    const sendWith = (mark: Mark): unknown =>
      send(guard.needsMark(request, mark) ? withMark(request.url, mark) : request.url);
    const verdict = guard.judge(request, tracer.current());
    if (typeof verdict === 'string') return sendWith(verdict);
    void guard
      .hold(request, verdict)
      .then(({ release }) => release === 'send' && sendWith('released'));
    return whenHeld;
  };

  intercept(
    Navigator.prototype,
    'sendBeacon',
    (args, proceed) => {
      const [url, body] = [addressOf(String(args[0])), args[1]];
      if (!isOnNetwork(url)) return proceed(...args);
      const request = {
        kind: 'beacon' as const,
        method: 'POST',
        url,
        headers: {},
        ...bodyOf(body),
      };
      return pass(request, true, (marked) => proceed(marked, body));
    },
    guard.isActive,
  );

  intercept(
    window,
    'fetchLater',
    ([input, init], proceed) => {
      const given: Partial<Request> = input instanceof Request ? input : {};
      const { method = given.method, headers, body } = isObject(init) ? init : {};
      const line = { method: methodNamed(method), url: addressOf(given.url ?? input) };
      const request = {
        kind: 'beacon' as const,
        ...line,
        headers: headersOf(headers),
        ...bodyOf(body),
      };
      return pass(request, { activated: false }, (marked) =>
        proceed(given.url ? input : marked, init),
      );
    },
    guard.isActive,
  );

  intercept(
    WebSocket.prototype,
    'send',
    (args, proceed, self) => {
      const { url, readyState } = self as WebSocket;
      if (readyState !== WebSocket.OPEN) return proceed(...args);
      const request = {
        kind: 'socket' as const,
        method: 'SEND',
        url,
        headers: {},
        ...bodyOf(args[0]),
      };
      return pass(request, undefined, () => proceed(...args));
    },
    guard.isActive,
  );
}

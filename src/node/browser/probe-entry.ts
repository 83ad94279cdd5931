import { toChunks } from '../../core/calls/protocol/wire.ts';
import { defineProperty, ownOrigin } from '../../page/builtins.ts';
import { emit, listen } from '../../page/channel.ts';
import { startProbe } from '../../page/probe.ts';
import { nativePerformance } from '../../page/real-clock.ts';

export interface Trust {
  origins: string[];
  /** The origin of the top frame is trusted too, since the caller steers the page. */
  followsTop?: boolean;
}

export interface ProbeSetup extends Trust {
  /** The global function that Playwright gives every frame. */
  binding: string;
  /** Known to trusted documents alone, so no other can speak through the binding. */
  secret: string;
}

const ANY_RELAY = 'toolscope:any-relay';

/** Node's counterpart of the extension's relay. A `null` chunk announces a new document. */
export function start({ binding, secret, origins, followsTop }: ProbeSetup): void {
  const send = Reflect.get(window, binding) as
    ((secret: string, chunk: unknown) => Promise<void>) | undefined;
  Reflect.deleteProperty(window, binding);
  const topOrigin = Array.from(location.ancestorOrigins).at(-1) ?? ownOrigin;
  const isTop = followsTop && ownOrigin === topOrigin && ownOrigin !== 'null';
  if (!send || !(isTop || origins.includes(ownOrigin))) return;

  // Fake timers replace `performance`, and what Node evaluates later must still find the real one.
  defineProperty(window, Symbol.for('toolscope.events'), { value: nativePerformance });
  const events = Reflect.get(window, Symbol.for('toolscope.events')) as EventTarget;
  // A window outlives its first, empty document, and the relay of that one must end.
  events.dispatchEvent(new Event(`toolscope:stop:${binding}`));
  const stopped = new AbortController();
  const { signal } = stopped;
  const tell = (chunk: unknown): void => void send(secret, chunk).catch(() => {});
  // The document has a probe already if another session reads it too.
  startProbe({ hostSeesRequests: true });
  listen('from-probe', (chunk) => typeof chunk === 'string' && tell(chunk), signal);
  events.addEventListener(ANY_RELAY, (event) => event.preventDefault(), { signal });
  const stop = (): void => {
    stopped.abort();
    // Once the last relay has ended, the probe stops looking and reporting.
    if (!events.dispatchEvent(new Event(ANY_RELAY, { cancelable: true }))) return;
    for (const chunk of toChunks({ type: 'quiet' })) emit('to-probe', chunk);
  };
  events.addEventListener(`toolscope:stop:${binding}`, stop, { signal });
  tell(null);
}

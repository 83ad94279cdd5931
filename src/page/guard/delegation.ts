import { setTimer } from '../builtins.ts';
import { intercept, interceptAccessor, type Interceptor } from '../intercept.ts';
import type { Tracer } from '../trace/tracer.ts';
import type { Guard } from './guard.ts';

/** The call's trace stays open this long, so that the worker's first request is not put down to the next call. */
const HEAD_START_MS = { message: 30, worker: 250 };

/** Tells the host when a guarded call hands work to a worker or a frame, whose writes are then its own. */
export function watchDelegation(guard: Guard, tracer: Tracer): void {
  const delegate = (waitMs: number): void => {
    const owner = tracer.current();
    const { call } = guard.callBehind(owner) ?? {};
    if (!call) return;
    guard.tell({ type: 'delegated', call: call.settings.id });
    setTimer(tracer.begin(owner), waitMs);
  };
  const onUse: Interceptor = (args, proceed) => {
    delegate(HEAD_START_MS.message);
    return proceed(...args);
  };
  // Schedulers, ours among them, send themselves empty messages to get a new task.
  const onPortMessage: Interceptor = (args, proceed, self) =>
    args[0] ? onUse(args, proceed, self) : proceed(...args);

  for (const api of [Worker, window.ServiceWorker, BroadcastChannel]) {
    if (api) intercept(api.prototype, 'postMessage', onUse, guard.isActive);
  }
  intercept(MessagePort.prototype, 'postMessage', onPortMessage, guard.isActive);
  intercept(window, 'open', onUse, guard.isActive);
  for (const name of ['contentWindow', 'contentDocument']) {
    interceptAccessor(HTMLIFrameElement.prototype, name, 'get', onUse, guard.isActive);
  }
  for (const name of ['Worker', 'SharedWorker'] as const) {
    if (!window[name]) continue;
    const proxy = new Proxy(window[name], {
      construct(api, args, heir) {
        guard.hasWorkers = true;
        if (guard.isActive()) delegate(HEAD_START_MS.worker);
        return Reflect.construct(api, args, heir) as object;
      },
    });
    Reflect.set(window, name, proxy);
    Reflect.set(proxy.prototype, 'constructor', proxy);
  }
}

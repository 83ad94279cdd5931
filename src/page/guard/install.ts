import { listen } from '../channel.ts';
import type { RecorderHook } from '../recorder-hook.ts';
import type { Tracer } from '../trace/tracer.ts';
import { watchDelegation } from './delegation.ts';
import { guardFetch } from './fetch.ts';
import { guardForms } from './forms.ts';
import type { Guard } from './guard.ts';
import { guardMessages } from './messages.ts';
import { guardStorage } from './storage.ts';
import { guardXhr } from './xhr.ts';

/** Call it after the tracer's wrappers are in place, so that the guard's go around them. */
export function installGuard(guard: Guard, tracer: Tracer, signal: AbortSignal): void {
  let recorder: RecorderHook | undefined;
  const onHook = (hook: unknown): void => {
    recorder = hook as RecorderHook;
    recorder.isRoutine = (request) => guard.isPolling || guard.habits.isRoutine(request, false);
  };
  listen('hook-recorder', onHook, signal);
  guardFetch(guard, tracer, () => recorder?.aroundFetch);
  guardXhr(guard, tracer);
  guardMessages(guard, tracer);
  guardForms(guard, tracer, signal);
  guardStorage(guard, tracer);
  watchDelegation(guard, tracer);
  listen('guard-nearby', () => guard.markForAWhile(), signal);

  // The browser also fires a trusted `input` when it fills in a form for a call.
  const onInput = ({ isTrusted, type }: Event): void => {
    if (isTrusted) guard.userActed(type === 'beforeinput');
  };
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput', 'drop']) {
    window.addEventListener(type, onInput, { capture: true, passive: true, signal });
  }
}

import { clearTimer, navigationApi, setTimer } from './builtins.ts';

/**
 * How far this document is on its way out. `starting`: it has asked for another document.
 * `unloading`: the browser may replace it at any moment. `hidden`: it has been replaced, and may be
 * in the back/forward cache.
 */
type Phase = 'staying' | 'starting' | 'unloading' | 'hidden';
type Sign = 'navigate' | 'abort' | 'unload' | 'timeout' | 'hide' | 'show';

const NEXT: Record<Phase, Partial<Record<Sign, Phase>>> = {
  staying: { navigate: 'starting', unload: 'unloading', hide: 'hidden' },
  starting: {
    navigate: 'starting',
    abort: 'staying',
    timeout: 'staying',
    unload: 'unloading',
    hide: 'hidden',
  },
  unloading: { navigate: 'unloading', unload: 'unloading', timeout: 'staying', hide: 'hidden' },
  hidden: { show: 'staying' },
};

/** By then the host knows of the navigation, and an empty response would end it with no event. */
const STAYED_MS = 500;

const { Promise: NativePromise } = window;

let phase: Phase = 'staying';
let timer: number | undefined;
let stayed: Promise<void> | undefined;
let onStay = (): void => {};
/** The latest navigation that this frame started, and how often it has begun to unload since. */
let latest: { signal: AbortSignal; unloads: number } | undefined;

function note(sign: Sign): void {
  const next = NEXT[phase][sign];
  if (!next) return;
  phase = next;
  clearTimer(timer);
  if (phase === 'staying') onStay();
  else if (phase !== 'hidden') timer = setTimer(() => note('timeout'), STAYED_MS);
  stayed =
    phase === 'staying'
      ? undefined
      : (stayed ?? new NativePromise((resolve) => (onStay = resolve)));
}

/** While the document may be leaving, of which its host may not know yet, a promise that it stays. */
export function leavingNow(): Promise<void> | undefined {
  return stayed;
}

/** The same, from `unloading` on. Chromium 156 crashes whole on a `getTools()` from such a document. */
export function absence(): Promise<void> | undefined {
  return phase === 'starting' ? undefined : leavingNow();
}

/** Whether this frame's latest navigation was stopped or replaced. An empty response or a download is neither. */
export function wasInterrupted(): boolean {
  // A navigation from the address bar fires no `navigate`, only a second `beforeunload`.
  return latest !== undefined && (latest.signal.aborted || latest.unloads > 1);
}

/** Tells of each navigation to another document that this frame starts, until the signal aborts. */
export function onLeaving(listener: (event: NavigateEvent) => void, signal: AbortSignal): void {
  const onNavigate = (event: NavigateEvent): void => {
    if (!event.destination.sameDocument && event.downloadRequest === null) listener(event);
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
}

export function watchNavigation(retired: AbortSignal): void {
  const gone = new AbortController();
  const signal = AbortSignal.any([retired, gone.signal]);
  const on = (
    target: EventTarget | undefined,
    type: string,
    listener: (event: Event) => void,
  ): void =>
    target?.addEventListener(type, (event) => event.isTrusted && listener(event), { signal });

  onLeaving((event) => {
    latest = { signal: event.signal, unloads: 0 };
    note('navigate');
    on(event.signal, 'abort', () => latest?.signal === event.signal && note('abort'));
  }, signal);
  // A router took it over.
  on(navigationApi, 'navigatesuccess', () => note('abort'));
  // `pagehide` often comes too late. Back and Forward follow `beforeunload` at once, and a slow
  // navigation ends just after the top frame's `pageswap`.
  on(window, 'beforeunload', () => {
    if (latest) latest.unloads++;
    note('unload');
  });
  on(ownTop(), 'pageswap', () => note('unload'));
  on(window, 'pagehide', (event) => {
    note('hide');
    // A listener on the top frame would keep a removed frame in memory.
    if (!(event as PageTransitionEvent).persisted) gone.abort();
  });
  on(window, 'pageshow', () => note('show'));
}

/** The top frame if it has this origin, and otherwise this frame. */
function ownTop(): Window {
  try {
    return window.top?.document ? window.top : window;
  } catch {
    return window;
  }
}

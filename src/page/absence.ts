import { clearTimer, setTimer } from './builtins.ts';

/** A page that is still shown this long after a sign of leaving may be read again. */
const STAYED_MS = 500;

let returned: Promise<void> | undefined;

/**
 * While this document is being replaced or is in the back/forward cache, a promise of its return.
 * Chromium 156 crashes, with all its windows, if it gets a `getTools()` from such a document.
 */
export function absence(): Promise<void> | undefined {
  return returned;
}

export function watchAbsence(retired: AbortSignal): void {
  const gone = new AbortController();
  const signal = AbortSignal.any([retired, gone.signal]);
  let onReturn = (): void => {};
  let timer: number | undefined;
  let isHidden = false;
  const leave = (): void => {
    clearTimer(timer);
    returned ??= new Promise((resolve) => (onReturn = resolve));
  };
  const comeBack = (): void => {
    returned = undefined;
    isHidden = false;
    onReturn();
  };
  const on = (target: Window, type: string, listener: (event: Event) => void): void =>
    target.addEventListener(type, (event) => event.isTrusted && listener(event), { signal });
  const mayLeave = (): void => {
    if (isHidden) return;
    leave();
    timer = setTimer(comeBack, STAYED_MS);
  };

  // `pagehide` often comes too late. Back and Forward follow `beforeunload` at once, and a slow
  // navigation ends just after the top frame's `pageswap`.
  on(window, 'beforeunload', mayLeave);
  on(ownTop(), 'pageswap', mayLeave);
  on(window, 'pagehide', (event) => {
    isHidden = true;
    leave();
    // A listener on the top frame would keep a removed frame in memory.
    if (!(event as PageTransitionEvent).persisted) gone.abort();
  });
  on(window, 'pageshow', () => isHidden && comeBack());
}

/** The top frame if it has this origin, and otherwise this frame. */
function ownTop(): Window {
  try {
    return window.top?.document ? window.top : window;
  } catch {
    return window;
  }
}

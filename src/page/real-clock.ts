/** Playwright's clock may have been installed before the probe, and keeps what it replaced here. */
export const timers: Window =
  (window as { __pwClock?: { builtins?: Window } }).__pwClock?.builtins ?? window;

export const nativePerformance: Performance = timers.performance;

/** A timer that still reaches the browser under that clock is the clock's own tick. */
export const hasPlaywrightClock = (): boolean => '__pwClock' in window;

/** Playwright's clock may have been installed before the probe, and keeps what it replaced here. */
export const timers: Window =
  (window as { __pwClock?: { builtins?: Window } }).__pwClock?.builtins ?? window;

export const nativePerformance: Performance = timers.performance;

import { entriesByType, navigationApi, setTimer } from './builtins.ts';

export function parsed(): Promise<unknown> {
  return document.readyState === 'loading'
    ? event(document, 'DOMContentLoaded')
    : Promise.resolve();
}

export function loaded(): Promise<unknown> {
  return document.readyState === 'complete' ? Promise.resolve() : event(window, 'load');
}

function event(target: EventTarget, type: string): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

/** Whether the page's scripts may have run before the probe. */
export const startedLate: boolean =
  (document.readyState !== 'loading' && location.protocol !== 'about:') ||
  document.scripts.length > 0;

const [navigationTiming] = entriesByType('navigation') as PerformanceNavigationTiming[];

/** The HTTP status that this document came with, if it came by HTTP. */
export function httpStatus(): number | undefined {
  return navigationTiming?.responseStatus || undefined;
}

const ownParent = window.parent;

/** This frame's number among its parent's frames, as a path from the top frame: `2.1`. */
export function framePosition(): string {
  const path: number[] = [];
  // A parent's list of frames can be read across origins. It leaves out frames in a shadow root.
  for (let child: Window = window, above = ownParent; child !== window.top && above?.window;) {
    let position = above.length;
    while (position > 0 && above[position - 1] !== child) position--;
    if (path.unshift(position) > 100) break;
    [child, above] = [above, above.parent];
  }
  return path.join('.');
}

/** Tells of each navigation to another document that this frame starts, until the signal aborts. */
export function onLeaving(listener: (event: NavigateEvent) => void, signal: AbortSignal): void {
  const onNavigate = (event: NavigateEvent): void => {
    if (!event.destination.sameDocument && event.downloadRequest === null) listener(event);
  };
  navigationApi?.addEventListener('navigate', onNavigate, { signal });
}

let leaving: Promise<void> | undefined;

/** From now on, knows whether this frame has started to navigate to another document. */
export function watchLeaving(signal: AbortSignal): void {
  onLeaving((event) => {
    const attempt = new Promise<void>((resolve) => {
      const stay = (): void => {
        if (leaving === attempt) leaving = undefined;
        resolve();
      };
      event.signal.addEventListener('abort', stay);
      // A router took it over.
      navigationApi?.addEventListener('navigatesuccess', stay, { once: true });
      // By then the host knows, and an empty response would end it with no event.
      setTimer(stay, 500);
    });
    leaving = attempt;
  }, signal);
}

/** A navigation that has just begun here, of which the browser may not have told the host yet. */
export function leavingNow(): Promise<void> | undefined {
  return leaving;
}

/**
 * Gives a function that tells whether this frame's latest navigation was stopped or replaced.
 * An empty response or a download also ends a navigation, but with neither sign.
 */
export function watchInterruptions(signal: AbortSignal): () => boolean {
  let latest: AbortSignal | undefined;
  let unloads = 0;
  onLeaving((event) => ([latest, unloads] = [event.signal, 0]), signal);
  // A navigation from the address bar fires no `navigate`, only a second `beforeunload`.
  window.addEventListener('beforeunload', (event) => event.isTrusted && unloads++, { signal });
  return () => latest !== undefined && (latest.aborted || unloads > 1);
}

/** The result of a form that led here: the document's JSON-LD, as an array if there are several. */
export async function linkedData(): Promise<string | undefined> {
  await parsed();
  const scripts = document.querySelectorAll('script[type="application/ld+json" i]');
  const texts = Array.from(scripts, (script) => script.textContent.trim()).filter(Boolean);
  return texts.length > 1 ? `[${texts.join(',')}]` : texts[0];
}

import { entriesByType } from './builtins.ts';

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

/** The result of a form that led here: the document's JSON-LD, as an array if there are several. */
export async function linkedData(): Promise<string | undefined> {
  await parsed();
  const scripts = document.querySelectorAll('script[type="application/ld+json" i]');
  const texts = Array.from(scripts, (script) => script.textContent.trim()).filter(Boolean);
  return texts.length > 1 ? `[${texts.join(',')}]` : texts[0];
}

import { entriesByType } from '../builtins.ts';
import { intercept } from '../intercept.ts';
import { onLeaving } from '../navigation.ts';
import type { Tracer } from '../trace/tracer.ts';
import type { Guard } from './guard.ts';

/**
 * Makes a document fit for rehearsals in the panel, whose network rules reach only trusted sites and
 * whose storage is the user's own. Gives why it cannot be.
 */
export function seal(guard: Guard, tracer: Tracer, signal: AbortSignal): string | undefined {
  if (guard.isSealed) return undefined;
  if (guard.hasWorkers || navigator.serviceWorker?.controller) {
    return 'its page has a worker, which only the command line can guard in full';
  }
  guard.isSealed = true;
  const known = entriesByType('resource').flatMap(({ name }) => URL.parse(name)?.origin ?? []);
  const content = [
    `connect-src 'self' data: blob: ${[...new Set(known)].filter((origin) => origin.startsWith('http')).join(' ')}`,
    "img-src 'self' data: blob:",
    ...['frame', 'worker', 'object', 'media'].map((kind) => `${kind}-src 'none'`),
    "form-action 'none'",
  ].join('; ');
  const policy = Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content,
  });
  document.head.appendChild(policy).remove();

  const hold = (url: string): void => {
    const request = { kind: 'fetch' as const, method: 'GET', url, headers: {} };
    const blame = guard.judge(request, tracer.current());
    if (typeof blame !== 'string') guard.refuse(request, blame);
  };
  onLeaving((event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    hold(event.destination.url);
  }, signal);
  const onClick = (event: Event): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (link && (link.target || link.hasAttribute('download'))) event.preventDefault();
  };
  window.addEventListener('click', onClick, { capture: true, signal });
  intercept(window, 'open', () => null);
  // The user's own tabs would act on it.
  intercept(BroadcastChannel.prototype, 'postMessage', () => undefined);
  if (window === top) cover();
  return undefined;
}

/** Keeps the user from taking the copy for their own tab, and working in it. */
function cover(): void {
  const host = document.createElement('div');
  const notice = Object.assign(document.createElement('div'), {
    textContent: 'Toolscope is rehearsing in this copy of your tab. Nothing here is saved.',
  });
  notice.style.cssText =
    'padding:12px;background:#1558d6;color:#fff;font:15px/20px system-ui;text-align:center';
  host.style.cssText = 'all:initial;position:fixed;inset:0;z-index:2147483647;background:#1558d622';
  host.attachShadow({ mode: 'closed' }).append(notice);
  document.documentElement.append(host);
}

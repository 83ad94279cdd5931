import { requestLabel } from '../../core/calls/host/pending-work.ts';
import { isWatched, onWatchedChange } from '../attention.ts';
import { clearTimer, navigationApi, setTimer } from '../builtins.ts';
import { parsed } from '../lifecycle.ts';
import type { Activity } from './activity.ts';

/** How long a new route is given to load its code. It gets this twice if no tool has come by then. */
const ROUTE_MS = 1000;

const LOADS = [
  'script[src]:not([nomodule]):is(:not([type]), [type="module" i], [type$="javascript" i])',
  'link[href]:is([rel="modulepreload"], [rel="stylesheet"]:not([disabled]))',
].join();

/**
 * Counts scripts on their way as pending work, for a host that the browser tells of no requests.
 * Bundlers load their chunks through elements, which can be watched. A bare `import()` cannot be
 * seen until it has arrived, so a route change is given a moment for one.
 */
export function watchScripts(activity: Activity, signal: AbortSignal): void {
  const loading = new WeakMap<Node, () => void>();
  const watchElement = (element: Element): void => {
    const href =
      element instanceof HTMLScriptElement ? element.src : (element as HTMLLinkElement).href;
    const done = activity.work.begin({ label: requestLabel(href) });
    const end = (): void => (activity.touch(), done());
    for (const type of ['load', 'error']) element.addEventListener(type, end);
    loading.set(element, end);
  };
  const observer = new MutationObserver((changes) => {
    for (const { addedNodes, removedNodes } of changes) {
      for (const node of removedNodes) loading.get(node)?.();
      for (const node of addedNodes) {
        if (node instanceof Element && !loading.has(node) && node.matches(LOADS))
          watchElement(node);
      }
    }
  });
  // What the parser adds is waited for as part of the page's load.
  const observe = async (): Promise<void> => {
    await parsed();
    if (!isWatched()) return observer.disconnect();
    for (const parent of [document.head, document.body]) {
      if (parent) observer.observe(parent, { childList: true });
    }
  };
  onWatchedChange(() => void observe());

  let endRouteWait = (): void => {};
  const onRouteChange = ({ from }: NavigationCurrentEntryChangeEvent): void => {
    if (from.url?.split('?')[0] === location.href.split('?')[0]) return;
    endRouteWait();
    const done = activity.work.begin({});
    const { progress } = activity;
    let timer = setTimer(() => {
      if (progress === activity.progress) timer = setTimer(done, ROUTE_MS);
      else done();
    }, ROUTE_MS);
    endRouteWait = () => (clearTimer(timer), done());
  };
  navigationApi?.addEventListener('currententrychange', onRouteChange, { signal });
  new PerformanceObserver((list) => {
    const entries = list.getEntries() as PerformanceResourceTiming[];
    if (!entries.some(({ initiatorType }) => initiatorType === 'script')) return;
    // The script that has come may set a timer.
    activity.touch();
  }).observe({ type: 'resource' });
}

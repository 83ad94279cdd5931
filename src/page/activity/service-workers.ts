import { isWatched } from '../attention.ts';
import { setTimer } from '../builtins.ts';
import { intercept } from '../intercept.ts';
import type { Activity } from './activity.ts';

const LABEL = 'a service worker had not started';
/** A worker that is asked something answers within this time. Many are only told. */
const REPLY_MS = 500;

/** Counts a service worker's start as pending work. A page that mocks its API waits for that. */
export function watchServiceWorkers(activity: Activity): void {
  if (!window.ServiceWorkerContainer) return;
  const begin = (label?: string): (() => void) => {
    const done = activity.work.begin({ label });
    return () => (activity.touch(), done());
  };
  const untilActive = (registration: unknown): void => {
    const { installing } = registration instanceof ServiceWorkerRegistration ? registration : {};
    if (!installing) return;
    // One that fills its cache may take long, and few pages wait for it, so that is no gap.
    const end = begin();
    const isUpdate = (registration as ServiceWorkerRegistration).active !== null;
    const ends = ['activated', 'redundant', isUpdate && 'installed'];
    installing.addEventListener('statechange', () => ends.includes(installing.state) && end());
  };
  for (const name of ['register', 'getRegistration', 'getRegistrations']) {
    intercept(
      ServiceWorkerContainer.prototype,
      name,
      (args, proceed) => {
        const answer = (proceed(...args) as Promise<unknown>).then(
          (value) => (untilActive(value), value),
        );
        return answer.finally(begin(LABEL));
      },
      isWatched,
    );
  }
  intercept(
    ServiceWorker.prototype,
    'postMessage',
    (args, proceed) => {
      proceed(...args);
      // After its start, a page's messages are its heartbeat or a call's work.
      if (activity.progress > 0) return;
      const end = begin();
      navigator.serviceWorker.addEventListener('message', end, { once: true });
      setTimer(end, REPLY_MS);
    },
    isWatched,
  );
}

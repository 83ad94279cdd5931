import { placeOfPage } from '../core/tools/detour.ts';
import type { Tab } from './services.ts';

/** Calls the listener each time that a tab goes to another page. Gives the way to stop. */
export function onLeavingPage({ host }: Tab, listener: () => void): () => void {
  const placeNow = (): string => placeOfPage(host.frames()[0]?.url ?? '');
  let place = placeNow();
  return host.subscribe(() => {
    if (placeNow() === place) return;
    place = placeNow();
    listener();
  });
}

import { nativePerformance } from './real-clock.ts';

/**
 * The probe and its relay talk in events on `performance`: both worlds share it, `document.open()`
 * leaves its listeners alone, and the page's `message` listeners never hear of it.
 */
export type Topic =
  | 'to-probe'
  | 'from-probe'
  | 'count'
  | 'recount'
  | 'guard-nearby'
  | 'expect-host'
  | 'hook-recorder'
  | 'start-recorder'
  | 'run-draft'
  | 'recorded'
  | 'stop-recorder';

const { CustomEvent } = window;
const dispatch = nativePerformance.dispatchEvent.bind(nativePerformance);
const addListener = nativePerformance.addEventListener.bind(
  nativePerformance,
) as EventTarget['addEventListener'];

export function emit(topic: Topic, detail?: unknown): void {
  dispatch(new CustomEvent(`toolscope:${topic}`, { detail }));
}

export function listen(
  topic: Topic,
  listener: (detail: unknown) => void,
  signal?: AbortSignal,
): void {
  addListener(`toolscope:${topic}`, (event) => listener((event as CustomEvent).detail), { signal });
}

/**
 * Takes a role in this document, unless a script that still works holds it. The signal aborts when
 * a later script takes over: a window outlives its first, empty document, and a page its extension.
 */
export function claim(
  role: 'probe' | 'relay',
  works = (): boolean => true,
): AbortSignal | undefined {
  const type = `toolscope:claim-${role}`;
  if (!dispatch(new CustomEvent(type, { cancelable: true }))) return undefined;
  const claimed = document;
  const retired = new AbortController();
  const onClaim = (event: Event): void =>
    document === claimed && works() ? event.preventDefault() : retired.abort();
  addListener(type, onClaim, { signal: retired.signal });
  return retired.signal;
}

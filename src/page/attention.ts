let watched = false;
const listeners: (() => void)[] = [];

/**
 * Whether a panel or a command watches this document. While none does, the probe keeps the list of
 * tools and learns the page's habits, and its other wrappers run no code.
 */
export function isWatched(): boolean {
  return watched;
}

export function setWatched(value: boolean): void {
  if (watched === value) return;
  watched = value;
  for (const listener of listeners) listener();
}

export function onWatchedChange(listener: () => void): void {
  listeners.push(listener);
}

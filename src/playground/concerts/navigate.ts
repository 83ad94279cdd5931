/** Leaves the page once the running tool has answered. Any sooner, and its result may be lost. */
export function navigateSoon(url: string): void {
  setTimeout(() => location.assign(url));
}

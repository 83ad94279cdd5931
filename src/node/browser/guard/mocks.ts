import type { BrowserContext, Page } from 'playwright-core';

type Mock = { url: Parameters<Page['route']>[0]; handler: Parameters<Page['route']>[1] };

/** Playwright has no public way to list them. The latest comes first, as it does for a request. */
function mocksOf(page: Page): Mock[] {
  const routesOf = (owner: object): Mock[] => (Reflect.get(owner, '_routes') as Mock[]) ?? [];
  return [...routesOf(page), ...routesOf(page.context())];
}

export function hasMocks(page: Page): boolean {
  return mocksOf(page).length > 0;
}

export async function copyMocks(from: Page, to: BrowserContext): Promise<void> {
  for (const { url, handler } of mocksOf(from).toReversed()) await to.route(url, handler);
}

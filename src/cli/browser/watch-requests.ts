import type { Page, Request } from 'playwright-core';
import { until } from '../../core/tools/until.ts';

/** A request that takes longer is taken for a stream or a long poll. */
const REQUEST_MS = 2000;

/** Pages register tools from scripts and data that they fetch. The function tells if it had to wait. */
export function watchRequests(page: Page): () => Promise<boolean> {
  const open = new Set<Request>();
  const listeners = new Set<() => void>();
  const onStart = (request: Request): void => {
    if (['script', 'fetch', 'xhr'].includes(request.resourceType())) open.add(request);
  };
  const onEnd = (request: Request): void => {
    open.delete(request);
    for (const listener of listeners) listener();
  };
  page.on('request', onStart).on('requestfinished', onEnd).on('requestfailed', onEnd);
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return async () => {
    const waited = open.size > 0;
    await until({ subscribe }, () => open.size === 0, AbortSignal.timeout(REQUEST_MS));
    page.off('request', onStart).off('requestfinished', onEnd).off('requestfailed', onEnd);
    return waited;
  };
}

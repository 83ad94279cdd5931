import type { ProbedPage } from '../../src/core/host/probed-page.ts';

/** Sockets, media and beacons are left out: they last as long as the page, or nobody waits for them. */
const FILTER: chrome.webRequest.RequestFilter = {
  urls: ['<all_urls>'],
  types: ['script', 'stylesheet', 'xmlhttprequest', 'image', 'font'],
};

const PERMISSION: chrome.permissions.Permissions = { permissions: ['webRequest'] };

/**
 * Tells each tab's host of the requests that its documents make, so that it can wait for them. No
 * script in a page can see a pending `import()`. Chrome reports only requests to trusted sites.
 */
export function forwardRequests(hostOf: (tabId: number) => ProbedPage | undefined): void {
  const open = new Map<string, () => void>();
  const end = ({ requestId }: { requestId: string }): void => {
    open.get(requestId)?.();
    open.delete(requestId);
  };
  const onRequest = (details: chrome.webRequest.OnBeforeRequestDetails): undefined => {
    const { requestId, tabId, documentId, method, url, requestBody } = details;
    if (!documentId) return;
    const body = new TextDecoder().decode(requestBody?.raw?.[0]?.bytes?.slice(0, 1000));
    const done = hostOf(tabId)?.beginRequest(documentId, { method, url, body });
    if (done) open.set(requestId, done);
  };
  // Only the probe can tell whether a script reads the body whole, or as a stream.
  const onResponse = (details: chrome.webRequest.OnResponseStartedDetails): void => {
    if (details.type === 'xmlhttprequest') end(details);
  };

  const listen = (): void => {
    const { webRequest } = chrome;
    if (!webRequest || webRequest.onBeforeRequest.hasListener(onRequest)) return;
    webRequest.onBeforeRequest.addListener(onRequest, FILTER, ['requestBody']);
    webRequest.onResponseStarted.addListener(onResponse, FILTER);
    // A redirect may lead to a site that is not trusted, of which no more is reported.
    for (const event of [
      webRequest.onBeforeRedirect,
      webRequest.onCompleted,
      webRequest.onErrorOccurred,
    ]) {
      event.addListener(end, FILTER);
    }
  };
  listen();
  chrome.permissions.onAdded.addListener(listen);
  // Chrome grants this permission without a prompt, but only from a click.
  const ask = async (): Promise<unknown> =>
    chrome.webRequest ?? chrome.permissions.request(PERMISSION);
  addEventListener('click', () => void ask().catch(() => {}), { once: true });
}

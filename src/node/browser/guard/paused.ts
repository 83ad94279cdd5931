import type { CDPSession } from 'playwright-core';
import { madeUpAnswer } from '../../../core/calls/guard/made-up-answer.ts';
import { HELD_HEADER, type Outgoing } from '../../../core/calls/guard/outgoing.ts';
import type { HeldAnswer } from '../../../core/tools/guarding.ts';

/** What is used of the DevTools protocol's `Fetch.requestPaused`. */
export interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    method: string;
    url: string;
    urlFragment?: string;
    headers: Record<string, string>;
    postData?: string;
    hasPostData?: boolean;
  };
}

/** An image is an asset only by its name, since an address such as `/pixel?delete=7` may act. */
const ASSETS = ['Script', 'Stylesheet', 'Font', 'Manifest'];
const KINDS: Record<string, Outgoing['kind']> = { Ping: 'beacon', Document: 'form' };
const NO_CONTENT = 204;

export function isAsset({ resourceType, request }: Paused): boolean {
  return request.method === 'GET' && ASSETS.includes(resourceType);
}

export function outgoingOf({ resourceType, request }: Paused): Outgoing {
  const { method, url, postData, hasPostData } = request;
  const headers = Object.fromEntries(new Headers(request.headers));
  const isOpaque = hasPostData && postData === undefined;
  const kind = method === 'GET' ? 'fetch' : (KINDS[resourceType] ?? 'fetch');
  return { kind, method, url, headers, body: isOpaque ? '[an upload]' : postData, isOpaque };
}

/** Lets a paused request go, or gives it a made-up answer that any origin may read. */
export async function answerPaused(
  devtools: CDPSession,
  { requestId, resourceType }: Paused,
  request: Outgoing,
  answer: HeldAnswer | undefined,
): Promise<unknown> {
  if (answer === undefined) return devtools.send('Fetch.continueRequest', { requestId });
  if (answer === 'hang') return undefined;
  if (answer === 'offline') {
    return devtools.send('Fetch.failRequest', { requestId, errorReason: 'InternetDisconnected' });
  }
  // With no content, the browser stays on its page.
  const isStaying = resourceType === 'Document' && answer < 400;
  const { status, headers, body = '' } = madeUpAnswer(request, isStaying ? NO_CONTENT : answer);
  const all = {
    ...headers,
    [HELD_HEADER]: '1',
    'cache-control': 'no-store',
    'access-control-allow-origin': request.headers.origin ?? '*',
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': request.headers['access-control-request-method'] ?? '*',
    'access-control-allow-headers': request.headers['access-control-request-headers'] ?? '*',
    'access-control-expose-headers': HELD_HEADER,
  };
  return devtools.send('Fetch.fulfillRequest', {
    requestId,
    responseCode: status,
    responsePhrase: 'Held',
    responseHeaders: Object.entries(all).map(([name, value]) => ({ name, value })),
    body: Buffer.from(body).toString('base64'),
  });
}

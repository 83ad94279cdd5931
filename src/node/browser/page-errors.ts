import { format } from 'node:util';
import type { CDPSession, Request } from 'playwright-core';
import { originOf } from '../../core/base/sites.ts';
import type { FollowedPage } from './followed-page.ts';

export interface PageError {
  kind: 'uncaught' | 'console' | 'request';
  message: string;
  /** Its frames, each on a line that starts with "at". */
  stack?: string;
}

export interface PageErrorListener {
  onError(error: PageError): void;
  /** The tab shows another document, so the errors so far are history. */
  onDocument(): void;
}

interface RemoteValue {
  value?: unknown;
  description?: string;
}

interface ScriptPlace {
  url?: string;
  lineNumber: number;
  columnNumber: number;
}

const FRAME = /^\s+at /;

/** Reports what goes wrong in a tab's trusted frames, during a call or not, as DevTools would. */
export async function watchPageErrors(
  tab: FollowedPage,
  session: CDPSession,
  listener: PageErrorListener,
): Promise<void> {
  const trusted = new Set<number | undefined>();
  session.on('Runtime.executionContextsCleared', () => {
    trusted.clear();
    listener.onDocument();
  });
  session.on('Runtime.executionContextCreated', ({ context }) => {
    if (tab.trusts(originOf(`${context.origin}/`))) trusted.add(context.id);
  });
  session.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
    if (!trusted.has(details.executionContextId)) return;
    const text = details.exception ? String(valueOf(details.exception)) : details.text;
    const places = details.stackTrace?.callFrames ?? [details];
    listener.onError({ kind: 'uncaught', ...split(text, places) });
  });
  session.on('Runtime.consoleAPICalled', ({ type, args, executionContextId, stackTrace }) => {
    if (type !== 'error' || !trusted.has(executionContextId)) return;
    const text = format(...args.map(valueOf));
    listener.onError({ kind: 'console', ...split(text, stackTrace?.callFrames ?? []) });
  });

  const onFailed = (request: Request, cause: string): void => {
    if (!isFromTrustedFrame(tab, request) || request.url().endsWith('/favicon.ico')) return;
    listener.onError({ kind: 'request', message: `${request.method()} ${request.url()} ${cause}` });
  };
  tab.page.on('response', (response) => {
    if (response.status() >= 400) onFailed(response.request(), String(response.status()));
  });
  tab.page.on('requestfailed', (request) => {
    const cause = request.failure()?.errorText;
    if (cause && cause !== 'net::ERR_ABORTED') onFailed(request, cause);
  });
  await session.send('Runtime.enable');
}

function valueOf({ value, description }: RemoteValue): unknown {
  return value === undefined ? description : value;
}

/** An error's text has its own stack. Anything else gets the place that reported it. */
function split(text: string, places: ScriptPlace[]): Omit<PageError, 'kind'> {
  const lines = text.split('\n');
  const own = lines.filter((line) => FRAME.test(line));
  const reported = places
    .filter(({ url = '' }) => originOf(url))
    .map(
      ({ url, lineNumber, columnNumber }) => `    at ${url}:${lineNumber + 1}:${columnNumber + 1}`,
    );
  return {
    message: lines.filter((line) => !FRAME.test(line)).join('\n'),
    stack: (own.length > 0 ? own : reported).join('\n') || undefined,
  };
}

function isFromTrustedFrame(tab: FollowedPage, request: Request): boolean {
  return request.serviceWorker() === null && tab.trusts(originOf(request.frame().url()));
}

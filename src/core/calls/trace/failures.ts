import { hasFailed, type Trace, type TracedRequest } from '../../tools/trace.ts';
import { isTelemetry } from './writes.ts';

/** Blocked analytics, or a poll, says nothing about the call. */
export function isOwnFailure(request: TracedRequest): boolean {
  const { unsure, background, polls } = request;
  return hasFailed(request) && !unsure && !background && !polls && !isTelemetry(request);
}

/** Looking for something that is not there, or removing it, need not be a failure. */
export function isNotFound({ method, status }: TracedRequest): boolean {
  return (status === 404 || status === 410) && ['GET', 'HEAD', 'DELETE'].includes(method);
}

/** The call's own requests that failed, and that it did not send again with success. */
export function failedRequests({ requests = [] }: Trace = {}): TracedRequest[] {
  const wasRetried = ({ method, url }: TracedRequest, index: number): boolean =>
    requests
      .slice(index)
      .some((each) => each.method === method && each.url === url && !hasFailed(each));
  return requests.filter((request, index) => isOwnFailure(request) && !wasRetried(request, index));
}

/** A body on one line. Of a page of HTML, only its words. */
export function bodyLine(body: string): string {
  const isPage = /^\s*<(?:!doctype|html)/i.test(body);
  const words = isPage
    ? body.replace(/<(script|style)\b[^]*?(?:<\/\1>|$)|<[^<>]*(?:>|$)|&nbsp;/gi, ' ')
    : body;
  return words.replace(/\s+/g, ' ').trim();
}

/** What a request sent, and why the server refused it. */
export function exchangeOf({ requestBody, responseBody }: TracedRequest): string[] {
  return [
    ...(requestBody ? [`Sent: ${bodyLine(requestBody)}`] : []),
    ...(responseBody ? [`Answer: ${bodyLine(responseBody)}`] : []),
  ];
}

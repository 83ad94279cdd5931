import { LIMITS } from '../../base/limits.ts';
import type { Guarding, HeldAnswer, Outgoing } from '../../tools/guarding.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import { describeRequest, operationsOf } from '../trace/describe-request.ts';
import { clip, count } from '../../base/text.ts';

export type { Outgoing };

/** What the guard of a page, or of the network, is told of a guarded call. */
export interface Orders extends Pick<Guarding, 'mode' | 'answer' | 'holdsRepeats'> {
  readRequests: readonly string[];
  /** The host asks the user about each held write. */
  asks?: boolean;
  /** The profile outlasts the run, so stored data is guarded too. */
  keepsStorage?: boolean;
  /** The page may have mocks, which answer a request before it reaches the network's guard. */
  hasMocks?: boolean;
}

/**
 * The guard in the page tells the one in the network what it has decided, in the fragment of the
 * address. A fragment is never sent, and unlike a header it needs no preflight.
 */
export const MARKS = {
  pass: '#toolscope-pass',
  read: '#toolscope-pass-read',
  released: '#toolscope-pass-released',
  hold: '#toolscope-hold',
} as const;
export type Mark = keyof typeof MARKS;

/** Is on each answer that the network's guard makes up. */
export const HELD_HEADER = 'toolscope-held';

export function withMark(url: string, mark: Mark): string {
  return url.replace(/#.*/s, '') + MARKS[mark];
}

export function splitMark(url: string): { url: string; mark?: Mark } {
  const mark = (Object.keys(MARKS) as Mark[]).find((each) => url.endsWith(MARKS[each]));
  return { url: mark ? url.slice(0, -MARKS[mark].length) : url, mark };
}

/** The method that the server acts on. A form cannot send a DELETE, so frameworks let it name one. */
export function methodOf({ method, url, body = '', headers }: Outgoing): string {
  const named =
    headers['x-http-method-override'] ??
    headers['x-http-method'] ??
    /[?&]_method=(\w+)/.exec(`${url}&${body.slice(0, LIMITS.seenBody)}`)?.[1];
  return named && /^(?:put|patch|delete)$/i.test(named) ? named.toUpperCase() : method;
}

/** What a trace keeps of a held request. With no answer yet, the user is being asked. */
export function describeHeld(request: Outgoing, answer?: HeldAnswer): TracedRequest {
  const { body, headers } = request;
  const names = operationsOf(body).flatMap(({ name }) => name ?? []);
  return {
    ...describeRequest({
      ...request,
      method: methodOf(request),
      headerNames: Object.keys(headers),
    }),
    held: true,
    requestBody: body ? shownBody(body) : undefined,
    operation: names.length > 0 ? clip(names.join(','), 200) : undefined,
    ...outcomeOfHeld(request, answer),
  };
}

/** Only a script that waits for its request learns of the answer. */
export function outcomeOfHeld(
  { kind }: Pick<Outgoing, 'kind'>,
  answer: HeldAnswer | undefined,
): Pick<TracedRequest, 'status' | 'failure'> {
  if (kind !== 'fetch' && kind !== 'xhr') return {};
  return answer === 'offline' ? { failure: 'failed' } : { status: Number(answer) || undefined };
}

/** A body as a trace has it before it is masked. */
export function shownBody(body: string): string {
  // oxlint-disable-next-line no-control-regex -- text has none of these
  const isBinary = /[\0-\b\ufffd]/.test(body.slice(0, 1000));
  return isBinary ? `[binary, about ${count(body.length, 'byte')}]` : clip(body, LIMITS.seenBody);
}

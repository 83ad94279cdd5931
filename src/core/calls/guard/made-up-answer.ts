import { tryParseJson } from '../../base/json/try-parse.ts';
import { isJsonObject } from '../../base/json/value.ts';
import { operationsOf } from '../trace/describe-request.ts';
import type { Outgoing } from './outgoing.ts';

const NO_BODY = [204, 205, 304];

/** White space by which the probe knows a made-up success when the page parses it. */
export const MADE_UP_END = ' \t\n';

export interface MadeUpAnswer {
  status: number;
  headers: Record<string, string>;
  body?: string;
}

/** The answer to a held request. A success repeats what was sent, as most APIs do. */
export function madeUpAnswer({ body = '' }: Outgoing, status: number): MadeUpAnswer {
  const headers = { 'content-type': 'application/json' };
  if (NO_BODY.includes(status)) return { status, headers };
  if (status >= 400) {
    const error = 'Toolscope held this request, so the server did not get it.';
    return { status, headers, body: JSON.stringify({ error, message: error }) };
  }
  const isGraphql = operationsOf(body).some(({ type, persisted }) => type ?? persisted);
  const echo = isJsonObject(tryParseJson(body)) ? body : '{}';
  return { status, headers, body: (isGraphql ? '{"data":{}}' : echo) + MADE_UP_END };
}

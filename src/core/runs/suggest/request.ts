import { tryParseJson } from '../../base/json/try-parse.ts';
import { nestsDeeperThan, ownValue, type Json } from '../../base/json/value.ts';
import { mayLeave } from '../../calls/guard/judge.ts';
import { methodOf } from '../../calls/guard/outgoing.ts';
import { operationsOf } from '../../calls/trace/describe-request.ts';
import { decodePercents } from '../../secrets/escapes.ts';
import type { Outgoing } from '../../tools/guarding.ts';
import type { Kept } from '../../tools/recording.ts';
import { matchesPattern, shapeOf, withoutQueries } from '../contract/paths.ts';

export type Pair = [name: string, value: string];

export type Body =
  | { type: 'json'; value: Json }
  | { type: 'fields'; pairs: Pair[] }
  | { type: 'text'; text: string };

/** One scalar of a JSON value. */
export interface Leaf {
  path: (string | number)[];
  value: string | number | boolean | null;
}

const DEEPEST = 32;

export function bodyOf({ body, headers }: Outgoing): Body | undefined {
  if (!body) return undefined;
  const value = /^\s*[[{]/.test(body) ? tryParseJson(body) : undefined;
  if (value !== undefined && !nestsDeeperThan(value, DEEPEST)) return { type: 'json', value };
  const isFields =
    headers['content-type']?.includes('urlencoded') || /^[\w.%[\]*+-]+=\S*$/.test(body);
  return isFields
    ? { type: 'fields', pairs: [...new URLSearchParams(body)] }
    : { type: 'text', text: body };
}

export function leavesOf(value: Json | undefined, path: Leaf['path'] = []): Leaf[] {
  if (value === undefined || path.length > DEEPEST) return [];
  if (typeof value !== 'object' || value === null) return [{ path, value }];
  const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return members.flatMap(([key, member]) => leavesOf(member, [...path, key]));
}

/** Every value in a request's query and body, by its name. */
export function fieldsOf(request: Outgoing): Pair[] {
  const body = bodyOf(request);
  const query = [...new URL(request.url).searchParams];
  if (body?.type === 'fields') return [...query, ...body.pairs];
  if (body?.type === 'text') return [...query, ['body', body.text]];
  return [
    ...query,
    ...leavesOf(body?.value).map(({ path, value }): Pair => [path.join('.'), String(value)]),
  ];
}

export function segmentsOf(url: string): string[] {
  return new URL(url).pathname.split('/').slice(1);
}

export function isWrite(request: Outgoing, readRequests: readonly string[] = []): boolean {
  return !mayLeave(request, { mode: 'read', readRequests });
}

/** What tells the requests to one address apart: a GraphQL field, or the action of an RPC call. */
export function operationOf(request: Outgoing): string | undefined {
  const [{ type, name, persisted } = {}] = operationsOf(request.body);
  const body = bodyOf(request);
  const query = body?.type === 'json' ? ownValue([body.value].flat()[0], 'query') : undefined;
  // A tool may name its operation otherwise than the UI does, but it asks for the same field.
  if (type && typeof query === 'string')
    return /\{\s*(?:\w+\s*:\s*)?(\w+)/.exec(query.replace(/\([^)]*\)/, ''))?.[1];
  if (persisted) return name ?? persisted;
  const named = fieldsOf(request).find(
    ([key]) => /^_?(?:action|method|op|intent)$/.test(key) && key !== '_method',
  );
  return named && /^[A-Za-z][\w./-]{0,60}$/.test(named[1]) ? named[1] : undefined;
}

/** The same for two requests that differ only in their values, such as `POST /tickets/:id/replies`. */
export function shapeOfRequest(request: Outgoing): string {
  const path = shapeOf(new URL(request.url).pathname);
  return [methodOf(request), path, operationOf(request)].filter(Boolean).join(' ');
}

/** Whether a request is of a shape. Its made-up id need not look like one. */
export function hasShape(request: Outgoing, shape: string): boolean {
  const [method, pattern, operation] = shape.split(' ');
  const path = withoutQueries(new URL(request.url).pathname);
  return (
    method === methodOf(request) &&
    matchesPattern(pattern!, path) &&
    (!operation || operation === operationOf(request))
  );
}

/** Those of a page's kept values that a request sends. */
export function keptIn(request: Outgoing, kept: readonly Kept[]): Kept[] {
  const sent = [
    ...fieldsOf(request).map(([, value]) => value),
    ...segmentsOf(request.url).map(decodePercents),
  ];
  const [values, headers] = [new Set(sent), Object.values(request.headers)];
  return kept.filter(
    ({ value }) =>
      value &&
      (values.has(value) ||
        (value.length >= 8 && headers.some((header) => header.includes(value)))),
  );
}

export function cookiesIn(header: string): Kept[] {
  return header.split('; ').map((pair) => ({
    place: 'cookie',
    name: pair.split('=')[0]!,
    value: decodePercents(pair.slice(pair.indexOf('=') + 1)),
  }));
}

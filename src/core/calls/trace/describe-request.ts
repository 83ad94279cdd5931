import { tryParseJson } from '../../base/json/try-parse.ts';
import { isJsonObject, ownValue, type Json } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import { clip } from '../../base/text.ts';
import type { TracedRequest } from '../../tools/trace.ts';

export interface RequestStart extends Pick<TracedRequest, 'kind' | 'method' | 'url' | 'pending'> {
  body?: unknown;
  headerNames?: string[];
}

type Intent = Pick<TracedRequest, 'graphql' | 'dryRun'>;

/** A larger body is an upload, and parsing it would hold up the page. */
export const BODY_SIZE = 256 * 1024;
const DRY_RUN = /^(?:x-)?(?:dry[-_]?run|validate[-_]?only)$/i;
/** Strings, comments, names and brackets. A quote that is never closed takes the rest. */
const GRAPHQL_TOKEN = /"""[^]*?(?:"""|$)|"(?:[^"\\]|\\.)*"?|#.*|\w+|[^\s,]/g;

/** What a trace keeps of a request. Its body and headers are only looked at. */
export function describeRequest(start: RequestStart): TracedRequest {
  const { kind, method, url, pending, body, headerNames = [] } = start;
  const address = URL.canParse(url) ? new URL(url) : undefined;
  const [inUrl, inBody] = [intentOf(address?.searchParams), intentOf(body)];
  const names = [...headerNames, ...(address?.pathname.split('/') ?? [])];
  return {
    kind,
    method: clip(method, 40),
    url: clip(url, LIMITS.traceText),
    pending,
    graphql: inBody.graphql ?? inUrl.graphql,
    dryRun: inBody.dryRun || inUrl.dryRun || names.some((name) => DRY_RUN.test(name)) || undefined,
  };
}

export function intentOf(body: unknown): Intent {
  const fields = fieldsOf(body);
  const types = operationsIn(fields).map(({ type }) => type);
  const graphql = types.includes('mutation') ? 'mutation' : types.find(Boolean);
  return { ...(graphql && { graphql }), ...(saysDryRun(fields, 3) && { dryRun: true }) };
}

/** What one part of a body says of itself as GraphQL. It is empty for any other part. */
export interface Operation {
  type?: TracedRequest['graphql'];
  name?: string;
  /** The id by which the server knows its text. */
  persisted?: string;
}

export function operationsOf(body: unknown): Operation[] {
  return operationsIn(fieldsOf(body));
}

function operationsIn(fields: Json | undefined): Operation[] {
  const asText = (value: Json | undefined): string | undefined =>
    typeof value === 'string' ? value : undefined;
  // GraphQL comes in batches, and over a socket inside a `payload`.
  return [fields].flat().map((each) => {
    const part = ownValue(each, 'payload') ?? each;
    const [query, name] = [asText(ownValue(part, 'query')), ownValue(part, 'operationName')];
    const hash = ownValue(ownValue(ownValue(part, 'extensions'), 'persistedQuery'), 'sha256Hash');
    return {
      type: query === undefined ? undefined : operationType(query, name),
      name: asText(name) ?? /^\s*(?:query|mutation)\s+(\w+)/.exec(query ?? '')?.[1],
      persisted: asText(hash ?? ownValue(part, 'documentId') ?? ownValue(part, 'doc_id')),
    };
  });
}

function fieldsOf(body: unknown): Json | undefined {
  if (body instanceof URLSearchParams || body instanceof FormData) {
    const texts: [string, string][] = [];
    body.forEach((value, name) => typeof value === 'string' && texts.push([name, value]));
    const fields = Object.fromEntries(texts);
    // A GraphQL upload has its JSON in this field.
    return fieldsOf(fields.operations) ?? fields;
  }
  if (typeof body !== 'string' || body.length > BODY_SIZE) return undefined;
  const json = tryParseJson(body);
  if (json !== undefined) return json;
  return /^[\w.%[\]-]+=/.test(body) ? fieldsOf(new URLSearchParams(body)) : { query: body };
}

function saysDryRun(value: Json | undefined, depth: number): boolean {
  if (!isJsonObject(value) || depth === 0) return false;
  return Object.entries(value).some(([name, given]) =>
    DRY_RUN.test(name)
      ? ![false, null, 0, 'false', '0'].includes(given as never)
      : saysDryRun(given, depth - 1),
  );
}

/** The type of the operation that runs. A search for the words "mutation testing" has none. */
function operationType(document: string, wanted: Json | undefined): TracedRequest['graphql'] {
  // Lines of JSON also begin with a brace.
  if (/^\s*\{\s*["}]/.test(document)) return undefined;
  let depth = 0;
  /** The words between the end of one definition and the first bracket of the next. */
  let heading: string[] = [];
  let isOpen = false;
  for (const [token] of document.matchAll(GRAPHQL_TOKEN)) {
    if (token === '{' && depth === 0) {
      const [type = 'query', name] = heading;
      const isOperation = type === 'query' || type === 'mutation' || type === 'subscription';
      if (type !== 'fragment' && (!isOperation || heading.length > 2)) return undefined;
      if (isOperation && (!wanted || wanted === name)) return type;
    }
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    if (token === '}' && depth === 0) [heading, isOpen] = [[], false];
    else if (depth > 0 || token === '@') isOpen = true;
    else if (!isOpen && !token.startsWith('#')) heading.push(token);
  }
  return undefined;
}

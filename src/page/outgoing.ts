import type { Outgoing } from '../core/calls/guard/outgoing.ts';
import { BODY_SIZE } from '../core/calls/trace/describe-request.ts';
import { count } from '../core/base/text.ts';
import { isObject } from './intercept.ts';

const { Blob, FormData, Headers, TextDecoder, URLSearchParams } = window;

type Body = Pick<Outgoing, 'body' | 'isOpaque'>;

/** A body as text. One that cannot be read at once, or is too large to, is only described. */
export function bodyOf(body: unknown): Body {
  if (body === undefined || body === null) return {};
  if (body instanceof FormData) return fieldsOf(body);
  if (body instanceof Blob) return described(body.type || 'data', body.size);
  if (body instanceof ReadableStream) return { body: '[a stream]', isOpaque: true };
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) {
    if (body.byteLength > BODY_SIZE) return described('data', body.byteLength);
    return { body: new TextDecoder().decode(body as BufferSource) };
  }
  if (body instanceof Document) return { body: '[a document]', isOpaque: true };
  return { body: String(body as string) };
}

/** As `bodyOf`, where the request can wait for a blob to be read. */
export async function readBlob(blob: Blob): Promise<Body> {
  return bodyOf(blob.size > BODY_SIZE ? blob : await blob.arrayBuffer());
}

export function headersOf(given: unknown): Outgoing['headers'] {
  try {
    return Object.fromEntries(new Headers(given as HeadersInit));
  } catch {
    // The browser refuses the request for the same reason.
    return {};
  }
}

export function methodNamed(method: unknown): string {
  return typeof method === 'string' ? method.toUpperCase() : 'GET';
}

/** Anything else, such as a `data:` address, never leaves the browser. */
export function isOnNetwork(url: string): boolean {
  return /^(?:http|ws)s?:/.test(url);
}

function described(what: string, size: number): Body {
  return { body: `[${what}, ${count(size, 'byte')}]`, isOpaque: true };
}

function fieldsOf(form: FormData): Body {
  const entries = [...form].map(([name, value]) => [
    name,
    typeof value === 'string' ? value : described(value.name, value.size).body!,
  ]);
  const isOpaque = [...form.values()].some((value) => typeof value !== 'string' && value.size > 0);
  return { body: String(new URLSearchParams(entries)), isOpaque };
}

/** The arguments of `fetch`. A getter among its settings then runs once, as it would without the probe. */
export function withSettingsReadOnce(args: unknown[]): unknown[] {
  const [input, init] = args;
  if (!isObject(init)) return args;
  const read = new Map<PropertyKey, unknown>();
  const settings = new Proxy(init, {
    get: (_, key) => (read.has(key) ? read : read.set(key, Reflect.get(init, key))).get(key),
    set: (_, key, value) => (read.delete(key), Reflect.set(init, key, value)),
  });
  return [input, settings];
}

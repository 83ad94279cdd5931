import { tryParseJson } from '../../base/json/try-parse.ts';
import type { Json } from '../../base/json/value.ts';
import type { Outline, Span } from './outline.ts';

/** An object or a `content` list with more members than this is shown as plain JSON. */
const MAX_MEMBERS = 50;

export interface Envelope {
  code?: string;
  dryRun: boolean;
  replayed: boolean;
}

export type ContentPart =
  | { type: 'text'; text: string }
  | { type: 'image'; dataUrl: string }
  | { type: 'other'; text: string };

export interface McpContent {
  parts: ContentPart[];
  /** The result holds more than its parts, such as `structuredContent`. */
  hasMore: boolean;
}

/** Reads `{status, data, meta}` and `{status, code, message}`. */
export function envelopeOf(outline: Outline): Envelope | undefined {
  const fields = fieldsOf(outline, outline.root);
  const status = scalar(outline, fields.get('status'));
  if (status !== 'ok' && status !== 'error') return undefined;
  const places = [fields, ...['meta', 'data'].map((name) => fieldsOf(outline, fields.get(name)))];
  const says = (flag: string): boolean =>
    places.some((place) => scalar(outline, place.get(flag)) === true);
  const code = scalar(outline, fields.get('code'));
  return {
    code: typeof code === 'string' || typeof code === 'number' ? String(code) : undefined,
    dryRun: says('dryRun'),
    replayed: says('replayed'),
  };
}

/** Reads MCP's `{content: [{type, …}]}`. An image is only ever its own data, never an address. */
export function contentOf(outline: Outline): McpContent | undefined {
  const fields = fieldsOf(outline, outline.root);
  const list = fields.get('content');
  if (!list || outline.text[list.start] !== '[' || outline.size(list) > MAX_MEMBERS) return;
  const parts = Array.from({ length: outline.size(list) }, (_, index) =>
    partOf(outline, outline.member(list, index).value),
  );
  if (parts.every(({ type }) => type === 'other')) return undefined;
  return {
    parts,
    hasMore: [...fields.keys()].some((key) => !['content', 'isError'].includes(key)),
  };
}

function partOf(outline: Outline, part: Span): ContentPart {
  const fields = fieldsOf(outline, part);
  const [type, text, data, mimeType] = ['type', 'text', 'data', 'mimeType'].map((name) => {
    const value = scalar(outline, fields.get(name));
    return typeof value === 'string' ? value : undefined;
  });
  if (type === 'text' && text !== undefined) return { type, text };
  if (type === 'image' && data && /^image\/[\w.+-]+$/.test(mimeType ?? '')) {
    return { type, dataUrl: `data:${mimeType};base64,${data}` };
  }
  return { type: 'other', text: outline.slice(part) };
}

function fieldsOf(outline: Outline, object: Span | undefined): Map<string, Span> {
  const fields = new Map<string, Span>();
  if (!object || outline.text[object.start] !== '{' || outline.size(object) > MAX_MEMBERS) {
    return fields;
  }
  for (let index = 0; index < outline.size(object); index++) {
    const { name, value } = outline.member(object, index);
    const key = scalar(outline, name);
    if (typeof key === 'string') fields.set(key, value);
  }
  return fields;
}

function scalar(outline: Outline, span: Span | undefined): Json | undefined {
  return span && !outline.isContainer(span) ? tryParseJson(outline.slice(span)) : undefined;
}

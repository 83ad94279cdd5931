import { fromPointer } from '../../base/json/pointer.ts';
import { isJsonObject, ownValue, type Json, type JsonObject } from '../../base/json/value.ts';
import { subschemas } from './walk.ts';

/** Stands for the address of a schema that has no `$id`. */
const NO_ID = 'schema://tool/input';

interface Index {
  /** The address against which each schema's references are read. */
  bases: Map<JsonObject, string>;
  /** Schemas by their `$id` or anchor. */
  named: Map<string, JsonObject>;
}

const indexes = new WeakMap<JsonObject, Index>();

/** The reference that a schema makes, if it makes one. */
export function refOf({ $ref, $dynamicRef }: JsonObject): string | undefined {
  return [$ref, $dynamicRef].find((ref) => typeof ref === 'string');
}

/**
 * The schema that the reference of `holder`, a part of `root`, points at: one step, by pointer,
 * anchor or `$id`. `undefined` if it is broken or remote. Nothing is ever fetched.
 */
export function resolveRef(root: JsonObject, holder: JsonObject): JsonObject | boolean | undefined {
  const ref = refOf(holder);
  if (ref === undefined) return undefined;
  const { bases, named } = indexOf(root);
  const address = locate(ref, bases.get(holder) ?? bases.get(root)!);
  if (!address) return undefined;
  const { document, fragment } = address;
  if (fragment && !fragment.startsWith('/')) return named.get(`${document}#${fragment}`);
  const target = fromPointer(fragment).reduce<Json | undefined>(
    (held, key) => (Array.isArray(held) ? held[Number(key)] : ownValue(held, key)),
    named.get(document),
  );
  return isJsonObject(target) || typeof target === 'boolean' ? target : undefined;
}

/** Why a reference that does not resolve cannot be followed. */
export function describeBrokenRef(ref: string): string {
  return ref.startsWith('#')
    ? `$ref "${ref}" does not resolve within the schema`
    : `$ref "${ref}" refers to another document, which is never fetched`;
}

export function describeCyclicRef(ref: string): string {
  return `$ref "${ref}" refers to itself in an endless loop`;
}

function indexOf(root: JsonObject): Index {
  const known = indexes.get(root);
  if (known) return known;
  const index: Index = { bases: new Map(), named: new Map() };
  for (const { schema, parent } of subschemas(root)) {
    const outer = (parent && index.bases.get(parent.schema)) ?? NO_ID;
    const id = typeof schema.$id === 'string' ? locate(schema.$id, outer) : undefined;
    const base = id?.document ?? outer;
    index.bases.set(schema, base);
    if (!index.named.has(base)) index.named.set(base, schema);
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor, id?.fragment]) {
      if (typeof anchor === 'string') index.named.set(`${base}#${anchor}`, schema);
    }
  }
  indexes.set(root, index);
  return index;
}

function locate(ref: string, base: string): { document: string; fragment: string } | undefined {
  try {
    const url = new URL(ref, base);
    const fragment = decodeURIComponent(url.hash.slice(1));
    url.hash = '';
    return { document: url.href, fragment };
  } catch {
    return undefined;
  }
}

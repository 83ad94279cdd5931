import type { Json, JsonObject } from '../../../base/json/value.ts';
import { resolveRef } from '../../../tools/schema/refs.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';

/** A subschema as a document of its own, with copies of all that it refers to. */
export function standalone({ schema, document }: SchemaNode): JsonObject {
  const root = document[0]!.schema;
  const indexes = new Map<Json, number>([[schema, 0]]);
  function relink(this: JsonObject, key: string, value: Json): Json | undefined {
    if (typeof value !== 'string' || (key !== '$ref' && key !== '$id')) return value;
    if (key === '$id') return undefined;
    const target = resolveRef(root, this) ?? true;
    if (!indexes.has(target)) indexes.set(target, indexes.size);
    return `#/$defs/part${indexes.get(target)}`;
  }
  const $defs: JsonObject = {};
  for (const [part, index] of indexes) {
    $defs[`part${index}`] = JSON.parse(JSON.stringify(part, relink)) as Json;
  }
  return {
    ...(root.$schema !== undefined && { $schema: root.$schema }),
    $defs,
    $ref: '#/$defs/part0',
  };
}

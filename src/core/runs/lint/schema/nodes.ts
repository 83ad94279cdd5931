import { toPointer, type Path } from '../../../base/json/pointer.ts';
import type { Json, JsonObject } from '../../../base/json/value.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';

/** The JSON Pointer, from the descriptor, of a node or of something in it. */
export function pathOf({ parent, keyword, key }: SchemaNode, ...within: Path): string {
  if (!parent) return keyword + toPointer(within);
  return pathOf(parent, keyword, ...(key === undefined ? within : [key, ...within]));
}

export function isUnder(node: SchemaNode | undefined, keyword: string): boolean {
  return node !== undefined && (node.keyword === keyword || isUnder(node.parent, keyword));
}

/** A node that declares a parameter, at any depth, and does not merely test it. */
export function isParameter(node: SchemaNode): boolean {
  return node.keyword === 'properties' && !isUnder(node, 'if') && !isUnder(node, 'not');
}

/** The types that a schema names itself, if it names any. */
export function typesOf({ type }: JsonObject): Json[] | undefined {
  return type === undefined ? undefined : [type].flat();
}

/** The draft that the document says it is written in: `04`, `07`, `2019-09`, `2020-12`. */
export function draftOf({ document }: SchemaNode): string | undefined {
  const uri = document[0]!.schema.$schema;
  return typeof uri === 'string' ? /draft[-/](\d+(?:-\d+)?)/.exec(uri)?.[1] : undefined;
}

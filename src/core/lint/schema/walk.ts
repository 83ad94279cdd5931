import { toPointer, type Path } from '../../json/pointer.ts';
import { isJsonObject, type Json, type JsonObject } from '../../json/value.ts';
import { KEYWORDS } from './keywords.ts';

/** A subschema, where it is written. */
export interface SchemaNode {
  schema: JsonObject;
  /** Every node of the same document, the root first. */
  document: SchemaNode[];
  parent?: SchemaNode;
  children: SchemaNode[];
  /** The parent's keyword that holds it. For a root, its pointer in the descriptor. */
  keyword: string;
  /** Its name or index under that keyword. */
  key?: string | number;
}

/** Lists the subschemas as they are written. No reference is followed, so a cycle cannot hold it. */
export function walkSchema(root: Json | undefined, pointer: string): SchemaNode[] {
  const document: SchemaNode[] = [];
  const visit = (
    schema: Json | undefined,
    keyword: string,
    parent?: SchemaNode,
    key?: string | number,
  ): void => {
    if (!isJsonObject(schema)) return;
    const node: SchemaNode = { schema, document, parent, children: [], keyword, key };
    document.push(node);
    parent?.children.push(node);
    for (const word in schema) {
      const kind = KEYWORDS.get(word);
      const value = schema[word];
      if (Array.isArray(value)) {
        if (kind === 'schemaList' || kind === 'items') {
          value.forEach((member, index) => visit(member, word, node, index));
        }
      } else if (kind === 'schema' || kind === 'items') {
        visit(value, word, node);
      } else if ((kind === 'schemaMap' || kind === 'dependencies') && isJsonObject(value)) {
        for (const name in value) visit(value[name], word, node, name);
      }
    }
  };
  visit(root, pointer);
  return document;
}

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

import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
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

/** Every schema object written in `root`, each before its children. References are not followed. */
export function subschemas(root: Json | undefined, pointer = ''): SchemaNode[] {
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

import { toPointer } from '../json/pointer.ts';
import { isJsonObject, type Json, type JsonObject } from '../json/value.ts';

/** Keywords whose value is a schema, or a list of schemas. */
const HOLDS_SCHEMAS = new Set([
  'additionalItems',
  'additionalProperties',
  'allOf',
  'anyOf',
  'contains',
  'else',
  'if',
  'items',
  'not',
  'oneOf',
  'prefixItems',
  'propertyNames',
  'then',
  'unevaluatedItems',
  'unevaluatedProperties',
]);

/** Keywords whose value maps names to schemas. */
const NAMES_SCHEMAS = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

export interface Subschema {
  schema: JsonObject;
  /** From the root schema. */
  pointer: string;
  parent?: Subschema;
}

/** Every schema object written in `root`, each before its children. References are not followed. */
export function subschemas(root: Json): Subschema[] {
  const found: Subschema[] = [];
  const visit = (schema: Json, pointer: string, parent?: Subschema): void => {
    if (!isJsonObject(schema)) return;
    const self = { schema, pointer, parent };
    found.push(self);
    for (const [keyword, held] of Object.entries(schema)) {
      const holdsSeveral = NAMES_SCHEMAS.has(keyword)
        ? isJsonObject(held)
        : HOLDS_SCHEMAS.has(keyword) && Array.isArray(held);
      if (holdsSeveral) {
        for (const [key, child] of Object.entries(held as JsonObject)) {
          visit(child, pointer + toPointer([keyword, key]), self);
        }
      } else if (HOLDS_SCHEMAS.has(keyword)) visit(held, `${pointer}/${keyword}`, self);
    }
  };
  visit(root, '');
  return found;
}

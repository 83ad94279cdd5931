import { isJsonObject, type JsonObject } from '../core/json/value.ts';
import { argumentsSchema, type ToolDescriptor } from '../core/tools/tool.ts';

/** The page's own schema. Arguments are always an object, and providers need that said. */
export function parametersOf(tool: ToolDescriptor): JsonObject {
  const schema = argumentsSchema(tool);
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  return { ...schema, type: 'object', properties };
}

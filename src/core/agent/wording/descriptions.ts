import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import { possibleSchemas } from '../../tools/schema/possible.ts';
import type { ToolDescriptor } from '../../tools/tool.ts';
import { overridesFor, type Override, type Wording } from './overrides.ts';

export type Described = Pick<ToolDescriptor, 'name' | 'description' | 'inputSchema'>;

/** Where a parameter is written: under `name` in a `properties` object. */
interface Declaration {
  properties: JsonObject;
  name: string;
}

/** The tool's own description, and then each parameter's, which is empty if it has none. */
export function descriptionsOf({ name: tool, description, inputSchema }: Described): Override[] {
  const parameters = [...declarationsIn(inputSchema)].map(([parameter, declarations]) => {
    const schemas = declarations.map(({ properties, name }) => properties[name]);
    const text = possibleSchemas(inputSchema, schemas).find(isDescribed)?.description ?? '';
    return { tool, parameter, text };
  });
  return [{ tool, text: description }, ...parameters];
}

/** A copy of the tool with the wording's descriptions, or the tool itself if none is for it. */
export function reword<T extends Described>(tool: T, wording: Wording): T {
  const overrides = overridesFor(wording, tool.name);
  if (overrides.length === 0) return tool;
  const copy = { ...tool, inputSchema: structuredClone(tool.inputSchema) };
  const declared = declarationsIn(copy.inputSchema);
  let isChanged = false;
  for (const { parameter, text } of overrides) {
    if (parameter === undefined) copy.description = text;
    else if (declared.has(parameter)) declared.get(parameter)!.forEach((at) => describe(at, text));
    else continue;
    isChanged = true;
  }
  return isChanged ? copy : tool;
}

function describe({ properties, name }: Declaration, description: string): void {
  const schema = properties[name];
  if (!isJsonObject(schema)) return void (properties[name] = { description });
  if (!isDescribed(schema)) {
    // A nullable parameter often has its description in one branch, where it would still be read.
    const [only, other] = possibleSchemas(undefined, [schema]).filter(isDescribed);
    if (only && !other) delete (only as JsonObject).description;
  }
  schema.description = description;
}

function isDescribed(schema: JsonObject): schema is JsonObject & { description: string } {
  return typeof schema.description === 'string';
}

/**
 * The parameters at any depth, by path, each before its members. A definition that `$ref` shares
 * has one description, so its members are listed only under the first path that leads to it.
 */
function declarationsIn(root: Json | undefined): Map<string, Declaration[]> {
  const found = new Map<string, Declaration[]>();
  const visited = new Set<JsonObject>();
  // A stack, since references can nest deeper than calls can.
  const pending: { path: string; schema: Json | undefined; at?: Declaration }[] = [
    { path: '', schema: root },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, schema, at } = next;
    if (at) found.set(path, [...(found.get(path) ?? []), at]);
    const members: typeof pending = [];
    for (const part of possibleSchemas(root, [schema])) {
      if (visited.has(part)) continue;
      visited.add(part);
      const properties = isJsonObject(part.properties) ? part.properties : {};
      for (const [name, member] of Object.entries(properties)) {
        if (member !== true && !isJsonObject(member)) continue;
        const memberPath = path ? `${path}.${name}` : name;
        members.push({ path: memberPath, schema: member, at: { properties, name } });
      }
      for (const item of [part.prefixItems, part.items].flat()) {
        if (isJsonObject(item)) members.push({ path: `${path}[]`, schema: item });
      }
    }
    for (const member of members.reverse()) pending.push(member);
  }
  return found;
}

import { isJsonObject, ownValue, type Json, type JsonObject } from '../../../base/json/value.ts';
import { compilePattern } from '../../../tools/schema/pattern.ts';
import { resolveRef } from '../../../tools/schema/refs.ts';
import { isOfType, listOf, type JsonType } from '../../../tools/schema/merged.ts';

const NOTES = new Set(
  'description title default examples deprecated readOnly writeOnly $comment'.split(' '),
);

/** A form's `<select>` may list thousands of values, in `enum` and again in `anyOf`. */
const indexes = new WeakMap<Json[], Map<Json | undefined, Json>>();
const SHORTEST_INDEXED = 16;

function findIn(
  list: Json | undefined,
  value: Json,
  keyOf: (member: Json) => Json | undefined,
): Json | undefined {
  if (!Array.isArray(list)) return undefined;
  if (list.length < SHORTEST_INDEXED) return list.find((member) => keyOf(member) === value);
  if (!indexes.has(list)) indexes.set(list, new Map(list.map((member) => [keyOf(member), member])));
  return indexes.get(list)!.get(value);
}

/**
 * A fast check that is true only if a string, number, boolean or null is certainly valid. Compiling
 * a validator is a hundred times slower, so that is left for the other values.
 */
export function plainlyAccepts(root: JsonObject, schema: JsonObject, value: Json): boolean {
  if (typeof value === 'object' && value !== null) return false;
  let refsLeft = 8;

  function accepts(part: Json | undefined): boolean {
    if (!isJsonObject(part)) return false;
    for (const keyword in part) if (!NOTES.has(keyword) && !meets(part, keyword)) return false;
    return true;
  }

  function meets(part: JsonObject, keyword: string): boolean {
    const demand = part[keyword];
    if (keyword === '$ref') return refsLeft-- > 0 && accepts(resolveRef(root, part));
    if (keyword !== 'anyOf') return meetsLimit(keyword, demand!, value);
    return (
      accepts(findIn(demand, value, (branch) => ownValue(branch, 'const'))) ||
      listOf(demand).some(accepts)
    );
  }

  return accepts(schema);
}

function meetsLimit(keyword: string, demand: Json, value: Json): boolean {
  switch (keyword) {
    case 'type':
      return Array.isArray(demand)
        ? demand.some((type) => isOfType(value, type as JsonType))
        : isOfType(value, demand as JsonType);
    case 'const':
      return demand === value;
    case 'enum':
      return findIn(demand, value, (member) => member) !== undefined;
    case 'minimum':
      return typeof value !== 'number' || value >= (demand as number);
    case 'maximum':
      return typeof value !== 'number' || value <= (demand as number);
    case 'minLength':
      return typeof value !== 'string' || Array.from(value).length >= (demand as number);
    case 'maxLength':
      return typeof value !== 'string' || value.length <= (demand as number);
    case 'pattern':
      return typeof value !== 'string' || compilePattern(demand as string)?.test(value) === true;
    default:
      return false;
  }
}

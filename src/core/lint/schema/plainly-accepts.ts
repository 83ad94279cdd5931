import { isJsonObject, type Json } from '../../json/value.ts';
import { compilePattern } from '../../schema/pattern.ts';
import { isOfType, type JsonType } from '../../schema/shape.ts';

const NOTES = new Set(
  'description title default examples deprecated readOnly writeOnly $comment'.split(' '),
);

/**
 * True only where a string, number, boolean or null surely passes. Compiling a validator costs a
 * hundred times as much, so it is kept for the values that this cannot vouch for.
 */
export function plainlyAccepts(schema: Json, value: Json): boolean {
  if (!isJsonObject(schema) || (typeof value === 'object' && value !== null)) return false;
  for (const keyword in schema) {
    if (!NOTES.has(keyword) && !meets(keyword, schema[keyword]!, value)) return false;
  }
  return true;
}

function meets(keyword: string, demand: Json, value: Json): boolean {
  switch (keyword) {
    case 'type':
      return Array.isArray(demand)
        ? demand.some((type) => isOfType(value, type as JsonType))
        : isOfType(value, demand as JsonType);
    case 'const':
      return demand === value;
    case 'enum':
      return Array.isArray(demand) && demand.includes(value);
    case 'anyOf':
      return Array.isArray(demand) && demand.some((branch) => plainlyAccepts(branch, value));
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

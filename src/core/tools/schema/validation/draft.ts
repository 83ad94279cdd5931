import { draft04, draft07, draft2019, draft2020, type Draft } from 'json-schema-library';
import { ownValue, type Json } from '../../../base/json/value.ts';
import { subschemas } from '../walk.ts';

const SINCE_2019 = [
  '$defs',
  '$anchor',
  'dependentRequired',
  'dependentSchemas',
  'maxContains',
  'minContains',
  'prefixItems',
  'unevaluatedItems',
  'unevaluatedProperties',
];

/** The draft that a schema names. Most name none, so it is inferred from their keywords. */
export function draftOf(root: Json): Draft {
  const named = ownValue(root, '$schema');
  if (typeof named === 'string') {
    if (named.includes('draft-04')) return draft04;
    if (/draft-0[67]/.test(named)) return draft07;
    if (named.includes('2019-09')) return draft2019;
    if (named.includes('2020-12')) return draft2020;
  }
  const schemas = subschemas(root).map(({ schema }) => schema);
  const uses = (keyword: string): boolean => schemas.some((schema) => keyword in schema);
  const hasOldTuple = schemas.some(({ items }) => Array.isArray(items));
  if (SINCE_2019.some(uses)) return hasOldTuple ? draft2019 : draft2020;
  return hasOldTuple || uses('definitions') ? draft07 : draft2020;
}

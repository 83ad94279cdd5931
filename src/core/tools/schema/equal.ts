import { stringify } from 'safe-stable-stringify';
import type { Json } from '../../base/json/value.ts';

/** Text that is the same for equal values, whatever the order of their keys. */
export function fingerprint(value: Json): string {
  return stringify(value);
}

export function isEqual(a: Json, b: Json): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return fingerprint(a) === fingerprint(b);
}

import type { Json } from '../base/json/value.ts';
import { withHints } from './shapes.ts';

const LONGEST = 80;
const MOST_LISTED = 5;

/** A page's value, for a message: as JSON, short, and masked before the cut can split a secret. */
export function quote(value: Json | undefined): string {
  const text = JSON.stringify(value ?? null, (_key, part: Json) =>
    typeof part === 'string' ? withHints(part) : part,
  );
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

/** The first few names, and a count of the rest. */
export function shortList(names: string[]): string {
  const shown = names.slice(0, MOST_LISTED).join(', ');
  return names.length > MOST_LISTED ? `${shown} and ${names.length - MOST_LISTED} more` : shown;
}

import type { Masked } from './masked.ts';
import type { Masker } from './masker.ts';

/** The text of a JSON file that is saved or committed. */
export function fileText(masker: Masker, value: object): Masked {
  return masker.output(`${JSON.stringify(value, undefined, 2)}\n`);
}

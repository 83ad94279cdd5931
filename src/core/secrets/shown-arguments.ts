import type { Json } from '../base/json/value.ts';
import { splitPasswords, withPasswords } from './arguments.ts';
import type { SecretHints } from './fields.ts';
import { type Masker } from './masker.ts';
import { MASK } from './masked.ts';

/** Arguments with a mask in the place of each secret. The masker learns nothing from them. */
export function shownArguments(tool: SecretHints, args: Json, masker: Masker): Json {
  const split = splitPasswords(tool, args);
  const masks = split.passwords.map(({ pointer }) => ({ pointer, value: MASK }));
  return withPasswords(masker.value(split.args), masks);
}

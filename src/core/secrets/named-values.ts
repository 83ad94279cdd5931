import type { Place } from './json-text.ts';
import { MASK } from './masked.ts';
import { isOrdinary, looksLikeToken, NAME_HINT, secretNameOf } from './names.ts';
import type { Range } from './secret-set.ts';
import { isPlaceholder } from './shapes.ts';

// What a page or a server says has no schema, so a secret in it is known by its field's name.

/** Under one of these, a `password` says what is wrong with the password. */
const COMPLAINT = /(?:error|message|problem|violation|warning|label|detail)s?$/i;
/** The end of a field's name that has a hint of a secret, and the quote that closes it. */
const HINTED = `(?:${NAME_HINT.source})[\\w -]{0,24}`;
const HINTED_FIELD = new RegExp(`${HINTED}\\\\*"\\s*:`, 'i');
const FIELD_AND_TEXT = new RegExp(`(${HINTED})["']\\s*:\\s*["']([^"'\\\\\\s]{6,4096})`, 'gi');

export function mayHaveNamedSecret(json: string): boolean {
  return HINTED_FIELD.test(json);
}

/** Whether a value in JSON is a secret by the name of its field. */
export function isNamedSecret(value: string, { key, names, isItem }: Place): boolean {
  const kind = NAME_HINT.test(key) ? secretNameOf(key) : undefined;
  if (!kind || isPlaceholder(value) || value.includes(MASK)) return false;
  if (kind === 'code') return !isItem && /^\d{3,10}$/.test(value);
  if (kind !== 'password') return kind === 'token' && looksLikeToken(value);
  const mayComplain = isItem || names.slice(-4, -1).some((name) => COMPLAINT.test(name));
  return mayComplain ? looksLikeToken(value) : value.length >= 4;
}

/** A sentence under `password` is a reason for a refusal far more often than it is a passphrase. */
export function isSentence(value: string): boolean {
  return / \S+ /.test(value);
}

/** Where any text quotes a credential under its name, as JSON in an error's message does. */
export function* findNamedSecrets(text: string): Generator<Range> {
  for (const { 0: whole, 1: ending, 2: value, index } of text.matchAll(FIELD_AND_TEXT)) {
    const start = /[\w-]*$/.exec(text.slice(Math.max(0, index - 40), index))![0];
    const key = start + ending!;
    const at = { key, names: [key], isItem: false, isNumber: false };
    const end = index + whole.length;
    if (!isOrdinary(value!) && isNamedSecret(value!, at)) yield [end - value!.length, end];
  }
}

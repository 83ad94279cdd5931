import { readingsOf } from './escapes.ts';
import { isJsonText, MAX_JSON_LAYERS, replaceJsonValues, type Place } from './json-text.ts';
import type { KnownSecrets } from './known-secrets.ts';
import { MASK } from './masked.ts';
import { findNamedSecrets, isNamedSecret, isSentence, mayHaveNamedSecret } from './named-values.ts';
import { isOrdinary, isPasswordName } from './names.ts';
import { SEARCHED_LENGTH, type Range } from './secret-set.ts';
import { findSecrets } from './shapes.ts';
import { findUrlSecrets } from './urls.ts';

/** A word and the very short value after it, as in `cvv: 123` or `my PIN is 12`. */
const LABELLED = /\b([a-z_]{3,32})(?:\sis\s|["':= ]{1,4})(?=(\w{1,3})(?!\w|[.,]\d))/gi;

export interface Rules {
  known: KnownSecrets;
  /** Leaves the secrets that are ordinary words or small numbers. */
  sparesWords?: boolean;
}

/** Masks the known secrets in a text, and those that their shape or their name gives away. */
export function maskText(text: string, rules: Rules, layer = 0): string {
  const { known, sparesWords } = rules;
  const ranges = find(text, rules);
  const needsFields = !sparesWords && (known.hasTiny || mayHaveNamedSecret(text));
  if (ranges.length === 0 && !needsFields) return text;
  const masked = withMasks(text, ranges);
  if (masked === MASK || layer >= MAX_JSON_LAYERS || !isJsonText(text)) return masked;
  return replaceJsonValues(text, (value, at) => {
    const isSpared = (sparesWords && (at.isNumber || isOrdinary(value))) || isSentence(value);
    const isNamed = isNamedSecret(value, at) && !isSpared && !known.isHarmless(value);
    return isNamed ? MASK : maskScalar(value, at, rules, layer + 1);
  });
}

/** Gives `undefined` for a value that has no secret. */
export function maskScalar(
  value: string,
  { key, isNumber }: Pick<Place, 'key' | 'isNumber'>,
  rules: Rules,
  layer = 0,
): string | undefined {
  const isTiny = !rules.sparesWords && rules.known.isTiny(value);
  if (isTiny && (isPasswordName(key) || !/^\d+$/.test(value))) return MASK;
  const masked = maskText(value, rules, layer);
  return masked === value || (isNumber && masked !== MASK) ? undefined : masked;
}

function find(text: string, { known, sparesWords }: Rules): Range[] {
  if (text.length < SEARCHED_LENGTH) return [];
  const ranges = [...findUrlSecrets(text), ...(sparesWords ? [] : findTiny(text, known))];
  const sets = known.sets();
  for (const { text: reading, toOriginal } of readingsOf(text)) {
    const isMasked = (range: Range): boolean => {
      const secret = reading.slice(...range);
      return !sparesWords || !isOrdinary(secret);
    };
    const found = [
      sets.flatMap((set) => set.find(reading)).filter(isMasked),
      findSecrets(reading).map(({ index, secret }): Range => [index, index + secret.length]),
      [...findNamedSecrets(reading)].filter((range) => !known.isHarmless(reading.slice(...range))),
    ];
    for (const [start, end] of found.flat()) ranges.push([toOriginal(start), toOriginal(end)]);
  }
  return ranges;
}

function* findTiny(text: string, known: KnownSecrets): Generator<Range> {
  if (!known.hasTiny) return;
  for (const { 0: label, 1: name, 2: value, index } of text.matchAll(LABELLED)) {
    const start = index + label.length;
    if (known.isTiny(value!) && isPasswordName(name!)) yield [start, start + value!.length];
  }
}

/** Ranges that touch or overlap share one mask. */
function withMasks(text: string, ranges: Range[]): string {
  let masked = '';
  let copied = -1;
  for (const [start, end] of ranges.sort(([one], [other]) => one - other)) {
    if (start > copied) masked += text.slice(Math.max(copied, 0), start) + MASK;
    copied = Math.max(copied, end);
  }
  return masked + text.slice(Math.max(copied, 0));
}

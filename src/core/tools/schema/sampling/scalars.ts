import { patternsOf, rounded, stepsOf } from '../fits.ts';
import { formatExample } from '../formats.ts';
import { boundOf, type MergedSchema } from '../merged.ts';
import { stringsLike } from './pattern.ts';

const LONGEST = 100_000;

/** Many schemas say what a string is only by its name. */
const BY_NAME: [RegExp, string][] = [
  [/e-?mail/i, 'ada@example.com'],
  [/(^|_)(url|uri|website|link)$|Ur[li]$/, 'https://example.com/'],
  [/phone/i, '2025550123'],
  [/(^|_)date($|_|[A-Z])|Date$/, '2030-01-31'],
  [/(^|_)time$|Time$/, '09:30'],
  [/(^|_)colou?r$|Colou?r$/, '#3366cc'],
];

export function* strings(merged: MergedSchema, name: string): Generator<string> {
  const min = Math.min(Math.max(boundOf(merged, 'minLength'), 0), LONGEST);
  const max = Math.max(boundOf(merged, 'maxLength'), 0);
  const example = formatExample(merged) ?? BY_NAME.find(([names]) => names.test(name))?.[1];
  if (example !== undefined) {
    yield example;
    // Further items of a list must differ, and keep their format.
    for (let n = 2; n <= 9; n++) yield varied(example, n);
  }
  const sized = (text: string): string => text.padEnd(min, 'x').slice(0, max);
  // Try the pattern's own samples first, because a word that does not match could make it backtrack
  // forever.
  for (const pattern of patternsOf(merged)) {
    let n = 0;
    for (const text of stringsLike(pattern, min)) yield* new Set([text, sized(text), text + ++n]);
  }
  yield sized('sample');
  for (let n = 2; n < 200; n++) yield sized(max < 9 ? n.toString(36) : `sample${n}`);
}

function varied(example: string, n: number): string {
  return example.replace(/(?<=^203)0|(?<=^ada)|\d(?=\D*$)|(?<=\/)$/, String(n));
}

export function* numbers(merged: MergedSchema, whole: boolean): Generator<number> {
  const low = Math.max(boundOf(merged, 'minimum'), boundOf(merged, 'exclusiveMinimum'));
  const high = Math.min(boundOf(merged, 'maximum'), boundOf(merged, 'exclusiveMaximum'));
  const start = Math.min(Math.max(1, low), high);
  const steps = stepsOf(merged);
  const common = steps.reduce((product, step) => product * step, 1);
  for (const step of new Set([steps[0] ?? 1, common])) {
    const first = Math.ceil(rounded(start / step));
    for (let n = 0; n < 100; n++) {
      // Adding zero turns -0 into 0.
      yield* [first + n, first - n - 1].map((times) => rounded(times * step) + 0);
    }
  }
  if (!whole) yield* [2, 3, 4].map((share) => low + (high - low) / share).filter(Number.isFinite);
}

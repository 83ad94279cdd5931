import { toPointer } from '../../base/json/pointer.ts';
import type { Json } from '../../base/json/value.ts';
import { openJsonText } from '../../calls/known-values.ts';
import { wordsOf } from '../../tools/schema/name-words.ts';

/** A result's values by their field: a JSON Pointer with `*` for each index. Times are left out. */
export type Answer = ReadonlyMap<string, readonly Json[]>;

const DEEPEST = 32;

const TIME_WORDS = new Set(
  'at time timestamp now elapsed took uptime duration latency age ago ms second ttl'.split(' '),
);
/** A date with its time, a time of day, a Unix time, or "3 seconds ago". */
const TIME_TEXT =
  /(?:\d{4}-\d\d-\d\d[T ])?\b\d?\d:\d\d(?::\d\d(?:\.\d+)?)?Z?|(?<![\w-])1\d{9}(?:\d{3})?(?:\.\d+)?\b|\b\d{1,9}(?:\.\d{1,20})? ?(?:ms|s|seconds?|minutes?)\b/g;

export function withoutTimes(text: string): string {
  return text.replace(TIME_TEXT, '<time>');
}

export function answerOf(result: string): Answer {
  const fields = new Map<string, Json[]>();
  const visit = (held: Json, field: string, depth: number): void => {
    const value = openJsonText(held);
    if (typeof value !== 'object' || value === null) {
      const timeless = withoutTimes(String(value));
      if (!fields.has(field)) fields.set(field, []);
      fields.get(field)!.push(timeless === String(value) ? value : timeless);
    } else if (depth < DEEPEST) {
      for (const [key, member] of Object.entries(value)) {
        if (Array.isArray(value)) visit(member, `${field}/*`, depth + 1);
        else if (!TIME_WORDS.has(wordsOf(key).at(-1)!)) {
          visit(member, field + toPointer([key]), depth + 1);
        }
      }
    }
  };
  visit(result, '', 0);
  return fields;
}

export function changedFields(before: Answer, after: Answer): string[] {
  if (before === after) return [];
  return [...new Set([...before.keys(), ...after.keys()])].filter((field) => {
    const [old = [], now = []] = [before.get(field), after.get(field)];
    return old.length !== now.length || old.some((value, index) => value !== now[index]);
  });
}

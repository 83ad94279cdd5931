import type { Json } from '../json/value.ts';

/** Arguments as they are put to the user: characters that hide or reorder text are spelt out. */
export function visibleJson(args: Json): string {
  return JSON.stringify(args, null, 2).replace(/[\u007f-\u009f\u2028\u2029\p{Cf}]/gu, (char) =>
    char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

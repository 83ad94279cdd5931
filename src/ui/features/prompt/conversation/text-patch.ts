/** A text, as its difference from an earlier one. */
export interface TextPatch {
  /** How many characters the two share at the start, and at the end. */
  head: number;
  tail: number;
  middle: string;
}

/** Each request repeats the whole history, so keeping them all whole would take quadratic space. */
export function patchBetween(before: string, after: string): TextPatch {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // A slice alone would keep all of `after` in memory.
  return { head, tail, middle: structuredClone(after.slice(head, after.length - tail)) };
}

export function applyPatch(before: string, { head, tail, middle }: TextPatch): string {
  return before.slice(0, head) + middle + before.slice(before.length - tail);
}

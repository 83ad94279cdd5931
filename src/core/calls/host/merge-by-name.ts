import type { Tool } from '../../tools/tool.ts';

const collator = new Intl.Collator('en');
const byName = (a: Tool, b: Tool): number => collator.compare(a.name, b.name);

/** Puts tools into a sorted list. Comparing names is dear, so one tool costs only a search. */
export function mergeByName(sorted: readonly Tool[], added: readonly Tool[]): Tool[] {
  const merged: Tool[] = [];
  let next = 0;
  for (const tool of added.toSorted(byName)) {
    let [low, high] = [next, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (byName(sorted[middle]!, tool) <= 0) low = middle + 1;
      else high = middle;
    }
    while (next < low) merged.push(sorted[next++]!);
    merged.push(tool);
  }
  return merged.concat(sorted.slice(next));
}

import { groupBy } from '../../base/group-by.ts';
import { canonical, isValue, partsOf, shapeOf, sortByPath } from '../contract/paths.ts';

/** Paths that differ only in an id or a name, and so are probably one kind of page. */
export interface Family {
  pattern: string;
  /** Sorted. */
  paths: string[];
  /** What they differ in. Pages that differ in a name, as settings do, are less often alike. */
  by: 'id' | 'name';
  /** Up to this many members, all are loaded. A larger family is sampled. */
  loadedWhole: number;
}

const SAMPLES = 4;
/** Fewer siblings than this are never taken for a family of names. */
export const FEWEST_NAMES = 5;
const LOADED_WHOLE = { id: 8, name: 30, firstSegment: 100 };

/** Puts each path in one family. Most families have one member. */
export function familiesOf(paths: Iterable<string>): Family[] {
  const families: Family[] = [];
  const single: string[] = [];
  const sorted = sortByPath(paths, (path) => path);
  for (const members of groupBy(sorted, (path) => canonical(shapeOf(path))).values()) {
    if (members.length === 1) single.push(members[0]!);
    else {
      const pattern = shapeOf(members[0]!);
      const isFirstSegment = /^\/(?:#!?\/)?:/.test(pattern);
      const loadedWhole = isFirstSegment ? LOADED_WHOLE.name : LOADED_WHOLE.id;
      families.push({ pattern, paths: members, by: 'id', loadedWhole });
    }
  }
  return [...families, ...familiesByName(single)];
}

function familiesByName(paths: string[]): Family[] {
  const options = new Map(paths.map((path) => [path, patternsOf(path)]));
  const siblings = groupBy([...options.values()].flat(), canonical);
  const sizeOf = (pattern: string): number => siblings.get(canonical(pattern))?.length ?? 0;
  const patternOf = (path: string): string => {
    const [best] = options.get(path)!.toSorted((a, b) => sizeOf(b) - sizeOf(a));
    return best !== undefined && sizeOf(best) >= FEWEST_NAMES ? best : path;
  };
  return [...groupBy(paths, (path) => canonical(patternOf(path))).values()].map((members) => {
    const pattern = patternOf(members[0]!);
    const isFirstSegment = /^\/(?:#!?\/)?:/.test(pattern);
    const loadedWhole = isFirstSegment ? LOADED_WHOLE.firstSegment : LOADED_WHOLE.name;
    return { pattern, paths: members, by: 'name', loadedWhole };
  });
}

/** Longer paths are mostly tracking parameters, and would cost the square of their length. */
const MOST_PARTS = 40;

/** The path with each value in turn left open. `/products/new` is no sibling of `/products/green-tea`. */
function patternsOf(path: string): string[] {
  const parts = partsOf(path);
  return parts
    .slice(0, MOST_PARTS)
    .flatMap((part, index) =>
      isValue(parts, index)
        ? parts.with(index, /[-_%+]/.test(part) ? ':slug' : ':name').join('')
        : [],
    );
}

/**
 * The members to load next, given the tools of those that were loaded. A large family is sampled in
 * rounds of growing size, for as long as a round shows a set of tools that is new to the family.
 */
export function nextSamples(
  { paths, loadedWhole }: Family,
  toolsAt: (path: string) => string | undefined,
): string[] {
  const isNew = (path: string): boolean => toolsAt(path) === undefined;
  if (paths.length <= loadedWhole) return paths.filter(isNew);
  // A calendar's family grows with each load, and would be sampled anew for ever.
  const loaded = paths.filter((path) => !isNew(path));
  if (loaded.length >= loadedWhole + SAMPLES * 2 ** new Set(loaded.map(toolsAt)).size) return [];
  let kindsBefore = 1;
  for (let size = SAMPLES; ; size *= 2) {
    const samples = spread(paths, size);
    if (samples.some(isNew)) return samples.filter(isNew);
    const kinds = new Set(samples.map(toolsAt)).size;
    if (kinds <= kindsBefore || size >= paths.length) return [];
    kindsBefore = kinds;
  }
}

/** Evenly spaced items. Doubling the size keeps those that were picked before. */
function spread(items: string[], size: number): string[] {
  if (size >= items.length) return items;
  return Array.from({ length: size }, (_, i) => items[Math.floor((i * items.length) / size)]!);
}

import { changeAt, type Change, type Place } from './change.ts';
import { tagOf } from './members.ts';
import { covers, type Shape } from './shape.ts';

type Compare = (before: Shape, after: Shape) => Change[];

interface Match {
  shape: Shape;
  changes: Change[];
}

/** Compares each old branch with the new one that has its tag, or else with the most similar one. */
export function branchChanges(was: Shape[], is: Shape[], place: Place, compare: Compare): Change[] {
  // Listed values are compared one by one, elsewhere.
  const [befores, afters] = [was.filter((s) => !s.values), is.filter((s) => !s.values)];
  const isUnion = repeatsAType(befores) || repeatsAType(afters);
  const tags = new Map(isUnion ? [...befores, ...afters].map((s) => [s, tagOf(s)]) : []);
  const matched = new Set<Shape>();

  const changes = befores.flatMap((before) => {
    const tag = tags.get(before);
    const covering = afters.filter(({ type }) => covers(type, before.type));
    const alike = covering.length > 0 ? covering : afters.filter((a) => areAlike(before, a));
    const tagged = alike.filter((after) => tags.get(after) === tag);
    const match = nearest(before, tagged.length > 0 ? tagged : alike, compare);
    if (!match) return [];
    if (tag && tagged.length === 0 && breaksIn(match.changes) > 0) {
      return changeAt(place, { text: `no longer accepts ${tag}`, harmless: false });
    }
    matched.add(match.shape);
    return match.changes;
  });

  for (const after of afters) {
    const alike = matched.has(after) ? [] : befores.filter((before) => areAlike(before, after));
    if (alike.length === 0 || alike.some((before) => compare(before, after).length === 0)) continue;
    const kind = tags.get(after) ?? `another kind of ${after.type}`;
    changes.push(
      changeAt(place, { text: `now accepts ${kind}`, harmless: true, breaksReaders: true }),
    );
  }
  return changes;
}

function nearest(before: Shape, afters: Shape[], compare: Compare): Match | undefined {
  let best: Match | undefined;
  for (const shape of afters) {
    const changes = compare(before, shape);
    if (!best || isMilder(changes, best.changes)) best = { shape, changes };
    if (changes.length === 0) break;
  }
  return best;
}

function repeatsAType(shapes: Shape[]): boolean {
  return new Set(shapes.map(({ type }) => type)).size < shapes.length;
}

function areAlike(a: Shape, b: Shape): boolean {
  return covers(a.type, b.type) || covers(b.type, a.type);
}

function breaksIn(changes: Change[]): number {
  return changes.filter(({ harmless }) => !harmless).length;
}

function isMilder(a: Change[], b: Change[]): boolean {
  return (breaksIn(a) - breaksIn(b) || a.length - b.length) < 0;
}

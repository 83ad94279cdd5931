import { changeAt, type Change, type Place } from './change.ts';
import { tagOf } from './members.ts';
import { covers, type Alternative } from './alternatives.ts';

type Compare = (before: Alternative, after: Alternative) => Change[];

interface Match {
  alternative: Alternative;
  changes: Change[];
}

/** Compares each old branch with the new one that has its tag, or else with the most similar one. */
export function branchChanges(
  was: Alternative[],
  is: Alternative[],
  place: Place,
  compare: Compare,
): Change[] {
  // Listed values are compared one by one, elsewhere.
  const [befores, afters] = [was.filter((s) => !s.values), is.filter((s) => !s.values)];
  const isUnion = repeatsAType(befores) || repeatsAType(afters);
  const tags = new Map(isUnion ? [...befores, ...afters].map((s) => [s, tagOf(s)]) : []);
  const matched = new Set<Alternative>();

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
    matched.add(match.alternative);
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

function nearest(before: Alternative, afters: Alternative[], compare: Compare): Match | undefined {
  let best: Match | undefined;
  for (const alternative of afters) {
    const changes = compare(before, alternative);
    if (!best || isMilder(changes, best.changes)) best = { alternative, changes };
    if (changes.length === 0) break;
  }
  return best;
}

function repeatsAType(alternatives: Alternative[]): boolean {
  return new Set(alternatives.map(({ type }) => type)).size < alternatives.length;
}

function areAlike(a: Alternative, b: Alternative): boolean {
  return covers(a.type, b.type) || covers(b.type, a.type);
}

function breaksIn(changes: Change[]): number {
  return changes.filter(({ harmless }) => !harmless).length;
}

function isMilder(a: Change[], b: Change[]): boolean {
  return (breaksIn(a) - breaksIn(b) || a.length - b.length) < 0;
}

import { groupBy } from '../../base/group-by.ts';
import { canonical, withoutQueries } from '../contract/paths.ts';
import { namesOf } from '../contract/contract.ts';
import { FEWEST_NAMES, type Family } from './families.ts';
import { signatureOf, type Found } from './found.ts';

/** A family whose pages stand in the map as one route, or as one for each set of tools. */
export interface Folded {
  pattern: string;
  /** How many links there were, and how many of them were loaded. */
  pages: number;
  loaded: number;
}

export interface Folding {
  /** The route that stands for each page. Most stand for themselves. */
  samples: Map<Found, Found>;
  /** The pattern of each sample that stands for a family. */
  patterns: Map<Found, string>;
  folded: Folded[];
}

/** Decides which of the pages that were read are one route. A page that the user named always stays. */
export function fold(
  families: Family[],
  pageAt: (path: string) => Found | null | undefined,
  start: Found,
): Folding {
  const folding: Folding = { samples: new Map(), patterns: new Map(), folded: [] };
  const everywhere = new Set(namesOf(start.part.tools));
  /** `/search?q=tea` is the route `/search`, if it has the same tools. */
  const plainTwinOf = (page: Found): Found | undefined => {
    const twin = pageAt(canonical(withoutQueries(page.route.path)));
    const isTwin = twin && twin !== page && signatureOf(twin) === signatureOf(page);
    return isTwin && page.parent ? twin : undefined;
  };

  const twins: [Found, Found][] = [];
  for (const { pattern, paths, by } of families) {
    const tried = paths.map(pageAt).filter((page) => page !== undefined);
    const isSampled = tried.length < paths.length;
    const pages = tried.filter((page): page is Found => {
      const twin = page && plainTwinOf(page);
      if (twin) twins.push([page, twin]);
      return page !== null && !twin;
    });
    let hasFolded = false;
    for (const alike of groupBy(pages, signatureOf).values()) {
      // Pages with names and only the site's usual tools, such as /about, may each gain their own.
      const hasOwnTools = alike[0]!.part.tools.some(({ name }) => !everywhere.has(name));
      const folds =
        isSampled || (by === 'id' ? alike.length > 1 : alike.length >= FEWEST_NAMES && hasOwnTools);
      const sample = alike.find(({ parent }) => !parent) ?? alike[0]!;
      for (const page of alike) folding.samples.set(page, folds && page.parent ? sample : page);
      if (folds) folding.patterns.set(sample, pattern);
      hasFolded ||= folds;
    }
    if (hasFolded || isSampled) {
      folding.folded.push({ pattern, pages: paths.length, loaded: tried.length });
    }
  }
  for (const [page, twin] of twins) folding.samples.set(page, folding.samples.get(twin) ?? twin);
  return folding;
}

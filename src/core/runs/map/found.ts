import type { ReadRoute } from '../lint/audit-app.ts';
import { namesOf } from '../contract/contract.ts';
import type { Route, Step } from '../../tools/route.ts';

/** A route that the crawl has read. */
export interface Found extends ReadRoute {
  /** The route where its link was, or where its calls began. Absent from one that the user named. */
  parent?: Found;
  /** The part of the way that needs no approval: a plain path, or a route of the config. */
  base: Route;
  /** The calls that the crawl made up, which follow those of `base`. */
  madeUp: Step[];
  /** The latest result of each tool on the way. */
  results: ReadonlyMap<string, string>;
}

/** Equal for routes that have the same tools. Descriptions may name a product, so only names count. */
export function signatureOf({ part }: Pick<Found, 'part'>): string {
  return JSON.stringify(namesOf(part.tools));
}

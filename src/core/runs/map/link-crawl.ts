import { messageOf } from '../../base/errors.ts';
import { isExcluded } from '../exclude.ts';
import { canonical, pathOf, shapeOf, withoutQueries } from '../contract/paths.ts';
import { FILE_ORIGIN, originOf } from '../../base/sites.ts';
import type { Gap } from '../../tools/gaps.ts';
import { MAY_SIGN_OUT } from '../../tools/risks.ts';
import { routeLabel } from '../../tools/route.ts';
import { count } from '../../base/text.ts';
import { NoPage, type App, type RouteTab } from './app.ts';
import { familiesOf, nextSamples, type Family } from './families.ts';
import { fold, type Folding } from './fold.ts';
import { signatureOf, type Found } from './found.ts';
import { SIGN_IN_PATH } from './home.ts';
import { isFile, MOST_LINKS, objectionTo, whyPathActs, type Link } from './links.ts';
import { readRoute, unread } from './visit.ts';

export interface LinkOptions {
  exclude: readonly string[];
  mostPages: number;
}

interface Page {
  path: string;
  parent?: Found;
  /** `null` if it was loaded, and is no route. */
  found?: Found | null;
}

const LEADS_BACK = 'leads back to its own page';

/** Follows the links of an app, breadth first. What it finds does not depend on which load ends first. */
export class LinkCrawl {
  readonly gaps: Gap[] = [];
  readonly #app: App;
  readonly #start: Found;
  readonly #startUrl: URL;
  readonly #options: LinkOptions;
  /** By canonical path. */
  readonly #pages = new Map<string, Page>();
  readonly #ignored = new Set<string>();
  /** The links that were not followed, by canonical path. */
  readonly #skipped = new Map<string, { path: string; reason: string }>();
  /** Why addresses must never be requested, by canonical path. */
  readonly #refused = new Map<string, string>();
  #loads = 0;

  /** `named` are the routes that the user named, which have been read. */
  constructor(app: App, named: Found[], options: LinkOptions) {
    this.#app = app;
    this.#start = named[0]!;
    this.#startUrl = new URL(this.#start.snapshot.frames[0]!.url);
    this.#options = options;
    for (const found of named.filter(({ route }) => !route.after?.length)) {
      const { path, redirectsTo } = found.route;
      if (redirectsTo) this.ignore(redirectsTo);
      this.#pages.set(canonical(path), { path, found });
    }
  }

  /** Keeps a path from being loaded. */
  ignore(path: string): void {
    this.#ignored.add(canonical(path));
  }

  add(links: readonly Link[], parent: Found): void {
    if (links.length > MOST_LINKS) {
      const message = `Only the first ${count(MOST_LINKS, 'link')} of ${routeLabel(parent.route)} were read.`;
      this.gaps.push({ message });
    }
    for (const link of links.filter(({ url }) => this.#isInApp(url) && !isFile(url))) {
      const path = pathOf(link.url, link.isHashRoute);
      const key = canonical(path);
      if (this.#pages.get(key)?.found !== undefined) continue;
      if (this.#refused.has(key)) continue;
      const objection = objectionTo(link, path, this.#options.exclude);
      if (objection && !objection.isDoubt) {
        // One link that says "Sign out" is enough, whatever the others to the same address say.
        this.#skip(path, objection.reason);
        this.#refused.set(key, objection.reason);
        this.#pages.delete(key);
      } else if (this.#ignored.has(key) || this.#pages.has(key)) continue;
      else if (objection) this.#skip(path, objection.reason);
      else {
        this.#skipped.delete(key);
        this.#pages.set(key, { path, parent });
      }
    }
  }

  /** Why links were not followed, by the shape of their paths. */
  skipped(): Map<string, string> {
    const reasons = new Map<string, string>();
    for (const { path, reason } of this.#skipped.values()) {
      if (!reasons.has(shown(path))) reasons.set(shown(path), reason);
    }
    return reasons;
  }

  /** Loads pages until no link is left, or up to the limit. */
  async follow(): Promise<void> {
    for (;;) {
      const due = this.#due().slice(0, this.#options.mostPages - this.#loads);
      if (due.length === 0) return;
      this.#loads += due.length;
      const notes = await Promise.all(due.map((page) => this.#load(page)));
      for (const page of due) page.found = null;
      for (const note of notes) note();
    }
  }

  /** The gap of the links that the limit left unloaded, if there are any. */
  limitGaps(): Gap[] {
    const left = this.#due();
    if (left.length === 0) return [];
    const limit = `the limit of ${count(this.#options.mostPages, 'page')} (--max-pages)`;
    const rest = `${count(left.length, 'link')} left, the first of them ${left[0]!.path}`;
    return [{ message: `The map stopped at ${limit}, with ${rest}.` }];
  }

  fold(): Folding {
    const isLeft = new Set(this.#due().map(({ path }) => path));
    // A link that the limit left unloaded is a gap, and no member of a folded route.
    const families = this.#families().map((family) =>
      family.paths.some((path) => isLeft.has(path))
        ? { ...family, paths: family.paths.filter((path) => this.#foundAt(path) !== undefined) }
        : family,
    );
    return fold(families, (path) => this.#foundAt(path), this.#start);
  }

  #families(): Family[] {
    return familiesOf(Array.from(this.#pages.values(), ({ path }) => path));
  }

  #foundAt(path: string): Found | null | undefined {
    return this.#pages.get(canonical(path))?.found;
  }

  #due(): Page[] {
    const toolsAt = (path: string): string | undefined => {
      const found = this.#foundAt(path);
      return found ? signatureOf(found) : found === null ? '' : undefined;
    };
    const paths = this.#families().flatMap((family) => nextSamples(family, toolsAt));
    return paths.map((path) => this.#pages.get(canonical(path))!);
  }

  /** Gives the way to note what was found, so that the caller can do that in a fixed order. */
  async #load(page: Page): Promise<() => void> {
    const route = { path: page.path };
    const read = async (tab: RouteTab): Promise<() => void> => {
      const reading = await readRoute(tab, route);
      const found = {
        ...reading,
        parent: page.parent,
        base: route,
        madeUp: [],
        results: new Map(),
      };
      if (tab.detour) return () => this.#noteRedirect(page, found);
      if (leadsBack(found)) return () => this.#skip(page.path, LEADS_BACK);
      const links = await tab.links();
      return () => {
        page.found = found;
        this.add(links, found);
      };
    };
    let login: string | undefined;
    const refuses = (url: string): string | undefined => {
      const reason = this.#whyNotRequested(url);
      if (!reason) return undefined;
      const path = pathOf(url);
      if (!this.#isInApp(url)) return `leads to another site, where it ${reason}`;
      if (reason !== MAY_SIGN_OUT && SIGN_IN_PATH.test(withoutQueries(path)))
        login = withoutQueries(path);
      return `redirects to ${shown(path)}, which ${reason}`;
    };
    try {
      return await this.#app.open(route, false, read, refuses);
    } catch (error) {
      if (login) return () => this.#noteLogin(page.path, login!);
      if (error instanceof NoPage) return () => this.#skip(page.path, error.reason);
      return () => this.gaps.push(...unread(route, messageOf(error)).gaps);
    }
  }

  #whyNotRequested(url: string): string | undefined {
    const path = pathOf(url);
    // A login at another site has a query of its own, with a nonce, and may lead back to the app.
    if (!this.#isInApp(url)) return whyPathActs(withoutQueries(path));
    if (isExcluded(path, this.#options.exclude)) return 'is excluded';
    return this.#refused.get(canonical(path)) ?? whyPathActs(path);
  }

  #noteRedirect({ path, parent }: Page, found: Found): void {
    const { url } = found.snapshot.frames[0]!;
    if (!this.#isInApp(url)) return this.#skip(path, 'leads to another site');
    const landed = pathOf(url).replace(/\?.*/, '');
    if (SIGN_IN_PATH.test(landed) || (found.part.offersSignIn && !this.#start.part.offersSignIn)) {
      return this.#noteLogin(path, landed);
    }
    if (leadsBack(found)) return this.#skip(path, LEADS_BACK);
    this.#skip(path, `redirects to ${shapeOf(landed)}`);
    this.add([{ url, names: [], isHashRoute: false }], parent!);
  }

  #noteLogin(path: string, landed: string): void {
    const cause = `It led to ${landed}, so it needs a login that is missing or has expired.`;
    this.gaps.push(...unread({ path }, cause).gaps);
  }

  #skip(path: string, reason: string): void {
    this.#skipped.set(canonical(path), { path, reason });
  }

  /** All files share one origin, so an app of files ends at its first page's folder. */
  #isInApp(url: string): boolean {
    const origin = originOf(this.#startUrl.href);
    if (originOf(url) !== origin) return false;
    return origin !== FILE_ORIGIN || url.startsWith(new URL('.', this.#startUrl).href);
  }
}

/** A query may hold a token, and an id would make one line for each row of a table. */
function shown(path: string): string {
  return shapeOf(path).replace(/=[^&#]*/g, '=…');
}

/** Whether a link ended on the page that has it, as one does that acts and then redirects. */
function leadsBack({ route, snapshot, parent }: Found): boolean {
  const [landed, from] = [snapshot, parent!.snapshot].map(({ frames }) =>
    canonical(pathOf(frames[0]!.url, true)),
  );
  return landed === from && landed !== canonical(route.path);
}

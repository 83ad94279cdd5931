import { MOST_LINKS, SIGNS, type Link, type Sign } from '../../core/runs/map/links.ts';
import { accessibleName } from './name.ts';
import { walk } from '../dom/walk.ts';

/** A handler that only routes or counts the click leaves the link a way to a page. */
const ONLY_NAVIGATES = /^\s*[\w$.]*?\b(?:route|navigate|gtag|ga\b|track)[\w$.]*\([^()]*\)[\s;]*$/i;
const isHandler = (name: string): boolean =>
  /^(?:on|@|[\w-]+[:-]on:|ng-|wire:|phx-)click/.test(name);

/** Rails, Turbo, htmx, Unpoly and Livewire each put a prefix of their own on the same few names. */
const SHOWS: Record<Sign, (attribute: Attr) => boolean> = {
  method: ({ name, value }) =>
    /hx-(?:post|put|patch|delete)$/.test(name) ||
    (name.endsWith('method') && /^(?:post|put|patch|delete)$/i.test(value)),
  confirm: ({ name, value }) =>
    /confirm|hx-prompt/.test(name) || (isHandler(name) && /confirm/i.test(value)),
  download: ({ name }) => name === 'download',
  script: ({ name, value }) => isHandler(name) && !ONLY_NAVIGATES.test(value),
  button: ({ name, value }) => name === 'role' && /button|switch|checkbox/i.test(value),
  nofollow: ({ name, value }) => name === 'rel' && /\bnofollow\b/i.test(value),
};

const LABELLED = '[alt], [title], [aria-label], [aria-labelledby], slot';
const LONGEST_NAME = 200;

/** The links to the document's own origin. It gives one more than the limit if there are too many. */
export function links(): Link[] {
  const found = new Map<string, Link>();
  for (const element of walk(document).elements) {
    if (found.size > MOST_LINKS) break;
    if (element.localName !== 'a' && element.localName !== 'area') continue;
    const href = element.getAttribute('href');
    const url = href === null ? null : URL.parse(href, element.baseURI);
    if (url?.protocol !== location.protocol || url.host !== location.host) continue;
    const attributes = [...element.attributes];
    const link = {
      url: url.href,
      names: namesOf(element),
      isHashRoute: isHashRoute(url),
      sign: SIGNS.find((sign) => attributes.some(SHOWS[sign])),
    };
    found.set(JSON.stringify(link), link);
  }
  return [...found.values()];
}

function namesOf(link: Element): string[] {
  const text = link.textContent.trim();
  // A name is slow to compute, and that of most links is their text.
  const isPlain = text !== '' && !link.matches(LABELLED) && !link.querySelector(LABELLED);
  const names = [isPlain ? text : accessibleName(link), text, link.getAttribute('title') ?? ''];
  return [...new Set(names.filter(Boolean).map((name) => name.slice(0, LONGEST_NAME)))];
}

function isHashRoute({ pathname, search, hash }: URL): boolean {
  if (pathname !== location.pathname || search !== location.search) return false;
  const name = hash.slice(1);
  if (['', 'top'].includes(name) || name.includes('%')) return false;
  return !document.getElementById(name) && document.getElementsByName(name).length === 0;
}

import { MOST_LINKS, type Link } from '../../core/map/links.ts';
import { walk } from './walk.ts';

// Rails, Turbo and htmx turn a link into another kind of request with these attributes.
const ACTS =
  '[data-method]:not([data-method="get" i]), [data-turbo-method]:not([data-turbo-method="get" i]), ' +
  '[data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm]';

const LONGEST_TEXT = 200;

/** The links to the document's own origin. It gives one more than the limit if there are too many. */
export function links(): Link[] {
  const found = new Map<string, Link>();
  for (const element of walk(document).elements) {
    if (found.size > MOST_LINKS) break;
    if (element.localName !== 'a' && element.localName !== 'area') continue;
    const href = element.getAttribute('href');
    const url = href === null ? null : URL.parse(href, element.baseURI);
    if (url?.protocol !== location.protocol || url.host !== location.host) continue;
    if (element.hasAttribute('download')) continue;
    const labels = ['aria-label', 'title'].map((name) => element.getAttribute(name));
    const text = [element.textContent, ...labels].join(' ').trim().slice(0, LONGEST_TEXT);
    const link = {
      url: url.href,
      text,
      isHashRoute: isHashRoute(url),
      acts: element.matches(ACTS),
    };
    found.set(JSON.stringify(link), link);
  }
  return [...found.values()];
}

function isHashRoute({ pathname, search, hash }: URL): boolean {
  if (pathname !== location.pathname || search !== location.search) return false;
  const name = hash.slice(1);
  if (['', 'top'].includes(name) || name.includes('%')) return false;
  return !document.getElementById(name) && document.getElementsByName(name).length === 0;
}

// Every page loads this, for the navigation and for the warning that WebMCP is off.
import { element } from './dom.ts';

const PAGES = {
  '/': 'Basics',
  '/cart/': 'Cart',
  '/concerts/': 'Concerts',
  '/maze/': 'Maze',
  '/hard-schemas/': 'Hard schemas',
  '/liars/': 'Liars',
};

const folder = location.pathname.replace(/[^/]*$/, '');
const links = Object.entries(PAGES).map(([href, label]) =>
  element('a', { href, ariaCurrent: href === folder ? 'page' : null }, label),
);
const brand = element('strong', {}, 'Toolscope playground');
document.body.prepend(
  element('header', {}, element('div', {}, brand, element('nav', {}, ...links))),
);

if (!('modelContext' in document)) {
  const warning = element(
    'p',
    { className: 'warning' },
    'WebMCP is off in this browser, so this page has no tools. Turn on ',
    element('code', {}, 'chrome://flags/#enable-webmcp-testing'),
    ' in Chrome 150 or later, or run ',
    element('code', {}, 'toolscope open'),
    '.',
  );
  document.querySelector('main')!.prepend(warning);
}

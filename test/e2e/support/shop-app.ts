const SESSION = 's3ss10n-0123456789abcdef';

/** Runs in the app's pages. Its tools follow the address, as a client-side router's do. */
function clientScript({ places, descriptions, products }) {
  const id = { type: 'string', description: 'The id of a product' };
  const text = { type: 'string', description: 'The words to use' };
  const post = async (path) => (await fetch(path, { method: 'POST' })).text();
  const TOOLS = {
    search: { sideEffect: 'read', input: { text }, execute: () => (register('filter'), products) },
    filter: { sideEffect: 'read' },
    open_product: {
      sideEffect: 'read',
      input: { productId: id },
      execute({ productId }) {
        if (!products.some((each) => each.id === productId)) throw new Error('No such product');
        go(`/products/${productId}`);
      },
    },
    add_to_cart: { sideEffect: 'write', execute: () => post('/api/cart').then(() => go('/cart')) },
    checkout: { sideEffect: 'irreversible', execute: () => post('/api/checkout') },
    rename: { sideEffect: 'write', input: { text }, execute: () => post('/api/rename') },
    delete_account: { execute: () => post('/api/delete') },
    list_invoices: { sideEffect: 'read' },
  };
  let registrations;

  function register(name) {
    const { input = {}, execute = () => 'Done', sideEffect } = TOOLS[name];
    const description = descriptions[name] ?? `Does what ${name} says, in the test shop`;
    const inputSchema = { type: 'object', properties: input, required: Object.keys(input) };
    const tool = { name, description, inputSchema, sideEffect, execute };
    void document.modelContext.registerTool(tool, registrations);
  }

  function render() {
    const place = location.pathname.replace(/^\/products\/.+/, '/products/*') + location.hash;
    const earlier = registrations;
    registrations = new AbortController();
    earlier?.abort();
    for (const name of places[place] ?? []) register(name);
  }

  // The call that navigates gives its answer first.
  function go(path) {
    setTimeout(() => {
      history.pushState(null, '', path);
      render();
    });
  }

  window.go = go;
  addEventListener('popstate', render);
  render();
}

const LINKS = `<a href="/">Home</a> <a href="/account">Account</a> <a href="/account#/billing">Billing</a>
  <a href="/missing">Offers</a> <a href="/leave">Sign out</a> <a href="/account/delete">Leave us</a>`;

const LOGIN = '<title>Sign in</title><form action="/enter"><button>Sign in</button></form>';

/**
 * Serves a shop behind a login on a site. Links lead to its account pages, and only calls lead to a
 * product and to the cart. A test may change `places`, `descriptions` and `isExpired` between runs.
 */
export function serveShop(site) {
  const shop = {
    url: `${site.origin}/`,
    places: {
      '/': ['search', 'open_product'],
      '/products/*': ['add_to_cart'],
      '/cart': ['checkout'],
      '/account': ['rename', 'delete_account'],
      '/account#/billing': ['list_invoices'],
    },
    descriptions: {},
    products: [{ id: 'tea-4711' }],
    isExpired: false,
    /** The paths of the requests that changed something. */
    changes: [],
    session: SESSION,
    storageState: JSON.stringify({
      cookies: [{ name: 'sid', value: SESSION, domain: '127.0.0.1', path: '/', expires: -1 }],
      origins: [],
    }),
    setup: `export default ({ page }) => page.goto('${site.origin}/enter');`,
  };
  const page = ({ headers }, response) => {
    if (shop.isExpired || !headers.cookie?.includes(SESSION)) {
      return response.writeHead(302, { location: '/login' }).end();
    }
    const { places, descriptions, products } = shop;
    const script = `(${clientScript.toString()})(${JSON.stringify({ places, descriptions, products })})`;
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<!doctype html><title>Shop</title>${LINKS}<script>${script}</script>`);
  };
  for (const path of ['/', '/account', '/cart', '/products/tea-4711']) site.route(path, page);
  site.route('/login', LOGIN);
  site.route('/enter', (_, response) =>
    response.writeHead(302, { 'set-cookie': `sid=${SESSION}; HttpOnly`, location: '/' }).end(),
  );
  const acts = ['cart', 'checkout', 'rename', 'delete'].map((name) => `/api/${name}`);
  for (const path of ['/leave', '/account/delete', ...acts]) {
    site.route(path, (_, response) => {
      shop.changes.push(path);
      response.end('Done');
    });
  }
  return shop;
}

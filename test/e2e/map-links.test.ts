import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { ADD, toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const STARTS_WORKER = `<script>${ADD} navigator.serviceWorker.register('/worker.js');
  navigator.serviceWorker.ready.then(() => add('ready'));</script>`;

/** Serves pages and `{to}` redirects. Gives the addresses that the server is then asked for. */
function serve(site, pages) {
  const asked: string[] = [];
  for (const path of Object.keys(pages)) {
    site.route(path.split('?')[0], ({ url }, response) => {
      asked.push(url);
      const page = pages[url];
      if (page?.to) response.writeHead(302, { location: page.to }).end();
      else response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    });
  }
  return asked;
}
const linksTo = (...paths) => paths.map((path) => `<a href="${path}">Here</a>`).join('');
const blank = (paths) => Object.fromEntries(paths.map((path) => [path, '']));
const reasonsOf = (stdout) =>
  Object.fromEntries(JSON.parse(stdout).skipped.links.map(({ path, reason }) => [path, reason]));

test('links that act are listed, and never reach the server', async ({ site }) => {
  const commands = ['/orders/5/refund', '/deleteitem.php?id=8', '/cart/empty', '/team/leave'];
  const asked = serve(site, {
    '/': `${toolsHtml(`name: 'find'`)}${linksTo('/cart', ...commands)}
      <a rel="nofollow" href="/?add-to-cart=11">Tea</a>
      <a href="/a" onclick="return confirm('Sure?')">Go</a>
      <a href="/b"><img alt="Delete"></a>
      <div hidden><a href="/c" aria-labelledby="out">×</a><p id="out">Sign out</p></div>
      <a href="/d" data-turbo-method="post">Go</a> <a href="/e" data-hx-delete="/e">Go</a>
      <a href="/f" rel="noopener nofollow">Go</a> <a href="/g" role="button">Go</a>
      <a href="/h" download>Go</a> <a href="/i" onclick="send(this)">Go</a>
      <a href="/help" onclick="route(event)" hx-get="/help" data-method="get">Help</a>`,
    ...blank(['/cart', '/help', ...commands, ...'abcdefghi'.split('').map((name) => `/${name}`)]),
  });
  const { stdout } = await runCli(['map', site.origin, '--json']);
  expect([...new Set(asked)].sort()).toEqual(['/', '/cart', '/help']);
  expect(reasonsOf(stdout)).toEqual({
    '/?add-to-cart=…': 'has the address of a command',
    '/orders/:id/refund': 'has the address of a command',
    '/deleteitem.php?id=…': 'may delete something',
    '/cart/empty': 'has the address of a command',
    '/team/leave': 'has the address of a command',
    '/a': 'asks for confirmation',
    '/b': 'may delete something',
    '/c': 'may sign out',
    '/d': 'does more than open a page',
    '/e': 'does more than open a page',
    '/f': 'is marked nofollow',
    '/g': 'is marked as a button',
    '/h': 'is a download',
    '/i': 'runs a script when it is clicked',
  });
});

test.for([
  ['alone', '', []],
  ['beside --header', '', ['--header', 'X-Preview: on']],
  ['behind a service worker', STARTS_WORKER, ['--wait-for', 'ready']],
])(
  'each redirect is judged before it is followed, %s',
  async ([, script, flags], { site, otherSite }) => {
    site.route('/worker.js', `onfetch = (event) => event.respondWith(fetch(event.request));`);
    const elsewhere = serve(otherSite, { '/logout': '' });
    const asked = serve(site, {
      '/':
        toolsHtml(`name: 'find'`) + script + linksTo('/bye', '/meta', '/script', '/away', '/old'),
      '/bye': { to: '/hop' },
      '/hop': { to: '/logout' },
      '/meta': '<meta http-equiv="refresh" content="0; url=/logout">',
      '/script': `<script>location.replace('/logout')</script>`,
      '/away': { to: `${otherSite.origin}/logout` },
      '/old': { to: '/new' },
      '/new': toolsHtml(`name: 'moved'`),
      '/logout': '',
    });
    const { stdout } = await runCli(['map', site.origin, '--json', ...flags]);
    expect([...asked, ...elsewhere]).not.toContain('/logout');
    expect(reasonsOf(stdout)).toEqual({
      '/bye': 'redirects to /logout, which may sign out',
      '/meta': 'redirects to /logout, which may sign out',
      '/script': 'redirects to /logout, which may sign out',
      '/away': 'leads to another site, where it may sign out',
      '/old': 'redirects to /new',
    });
    expect(JSON.parse(stdout).routes.map(({ path }) => path)).toEqual(['/', '/new']);
  },
);

test('a page that reloads until its service worker serves it is read', async ({ site }) => {
  site.route('/worker.js', `onfetch = (event) => event.respondWith(fetch(event.request));`);
  serve(site, {
    '/': linksTo('/mocked') + STARTS_WORKER,
    '/mocked': `<script>${ADD}
      navigator.serviceWorker.controller ? add('in_worker') : location.reload();</script>`,
  });
  const flags = ['--json', '--wait-for', 'ready', '--exclude', 'in_worker'];
  const { stdout } = await runCli(['map', site.origin, ...flags]);
  expect(JSON.parse(stdout).routes.at(-1)).toMatchObject({ path: '/mocked', tools: ['in_worker'] });
});

test('a link that leads back, or adds no tool, is neither saved nor offered', async ({ site }) => {
  const home = toolsHtml(`name: 'find'`) + linksTo('/?item=11', '/about', '/cart');
  const pages = {
    '/': home,
    // The link fills the cart, so the page has a new tool when it comes back.
    get '/?item=11'() {
      pages['/'] = home + toolsHtml(`name: 'total'`);
      return { to: '/' };
    },
    '/about': toolsHtml(`name: 'find'`),
    '/cart': toolsHtml(`name: 'count'`),
  };
  serve(site, pages);
  const cwd = tempFolder();
  const file = join(cwd, 'toolscope.config.json');
  const init = await runCli(['init', site.origin, '--exclude', 'find'], { cwd });
  expect(init.stdout).toMatch(/\/\?item=… +leads back to its own page/);
  const config = JSON.parse(readFileSync(file, 'utf8'));
  expect(config.routes).toEqual([{ path: '/' }, { path: '/cart' }]);

  writeFileSync(file, JSON.stringify({ ...config, routes: [{ path: '/' }] }));
  const { stderr } = await runCli(['map'], { cwd });
  expect(stderr.match(/\{"path".*\}/g)).toEqual(['{"path":"/cart"}']);
});

import fc from 'fast-check';
import { createColors } from 'picocolors';
import { describe, expect, test } from 'vitest';
import { toMermaid } from '../../../src/cli/commands/map/mermaid.ts';
import { toText } from '../../../src/cli/commands/map/text.ts';
import { namesOf, toContract } from '../../../src/core/runs/contract/contract.ts';
import { bareRoute, routeLabel } from '../../../src/core/tools/route.ts';
import { fakeApp, mapOf } from './fake-app.ts';

const placesOf = ({ routes }) =>
  Object.fromEntries(routes.map((route) => [routeLabel(route), namesOf(route.tools).join()]));
const reasonsOf = ({ skippedLinks, skippedTools }) =>
  Object.fromEntries([...skippedLinks, ...skippedTools].map((each) => Object.values(each)));
const range = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const takes = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
const leadsTo = (path, name, fields) => ({
  name,
  sideEffect: 'read',
  execute: (_, go) => go(path),
  ...fields,
});

describe('links', () => {
  test.each([
    ['/products/:id', (number) => `/products/${number}`],
    [
      '/products/:slug',
      (number) => `/products/tea-${'ab'.repeat(number % 40)}${'c'.repeat(number / 40)}`,
    ],
    ['/item?id=:id', (number) => `/item?id=${number}`],
    ['/#/products/:id', (number) => `/#/products/${number}`],
  ])('a thousand pages of %s are one route', async (pattern, pathOf) => {
    const links = range(1000, pathOf);
    const app = fakeApp((path) => (path === '/' ? { links } : { tools: ['price'] }));
    const map = await mapOf(app);
    expect(placesOf(map)).toEqual({ '/': '', [pattern]: 'price' });
    expect(map).toMatchObject({ folded: [{ pattern, pages: 1000, loaded: 4 }], gaps: [] });
  });

  test('a calendar is not followed for ever', async () => {
    const dayOf = (path) => Number(/\d+/.exec(path)?.[0] ?? 5000);
    let loads = 0;
    const app = fakeApp(
      (path) => (
        loads++,
        { tools: ['book'], links: [-1, 1].map((step) => `/calendar?day=${dayOf(path) + step}`) }
      ),
    );
    expect((await mapOf(app)).gaps).toEqual([]);
    expect(loads).toBeLessThan(40);
  });

  test('pages of one pattern stay apart if their tools differ', async () => {
    const steps = { '/step/1': { tools: ['address'] }, '/step/2': { tools: ['pay'] } };
    const map = await mapOf(fakeApp({ '/': { links: Object.keys(steps) }, ...steps }));
    expect(placesOf(map)).toEqual({ '/': '', '/step/1': 'address', '/step/2': 'pay' });
  });

  test('an endless chain of pages ends', async () => {
    const map = await mapOf(
      fakeApp((path) => ({ links: [`/day/${Number(path.slice(5)) + 1}`], tools: ['book'] })),
    );
    expect(Object.keys(placesOf(map))).toEqual(['/', '/day/:id']);
  });

  test('those that may act, are excluded or leave the app are never loaded', async () => {
    const links = [
      '/logout',
      '/orders/7/delete',
      '/bye',
      { href: '/bye', names: ['Sign out'] },
      { href: '/heart', sign: 'method' },
      '/admin/users',
      '/enter?token=abc',
      '/manual.pdf',
      'https://other.example/',
      '/administrator',
    ];
    const app = fakeApp(() => ({ links }));
    const map = await mapOf(app, { exclude: ['/admin'] });
    expect(app.loads).toEqual(['/', '/administrator']);
    expect(reasonsOf(map)).toEqual({
      '/admin/users': 'is excluded',
      '/bye': 'may sign out',
      '/enter?token=…': 'has a credential in its address',
      '/heart': 'does more than open a page',
      '/logout': 'may sign out',
      '/orders/:id/delete': 'may delete something',
    });
  });

  test.each(
    `/orders/5/refund /deleteitem.php?id=8 /cart/empty /team/leave /?add-to-cart=11 /cart/add/5
    /posts/5/archive /users/ann/unfollow /approveuser.php?id=3 /index.php?action=frobnicate
    /inbox/mark-all-read /x?_wpnonce=ab /#/orders/5/refund /empty-cart /list?star=7`.split(/\s+/),
  )('%s is a command, and is listed', async (link) => {
    const app = fakeApp(() => ({ links: [link] }));
    expect((await mapOf(app)).skippedLinks).toHaveLength(1);
    expect(app.loads).toEqual(['/']);
  });

  test.each(
    `/cart /checkout /team /orders/5 /orders/5/edit /refund-policy /leave-requests /archive
    /archive/2024 /archive?page=2 /products/add /index.php?action=view&id=5 /search?q=leave
    /blog/leave-your-job-in-style /deleted /units /list?start=20 /users/mark/posts/7`.split(/\s+/),
  )('%s is a page, and is loaded', async (link) => {
    const app = fakeApp(() => ({ links: [link] }));
    await mapOf(app);
    expect(app.loads).toEqual(['/', link]);
  });

  test('a plain link outweighs a faint sign on another to the same address', async () => {
    const doubtful = [
      { href: '/cart', sign: 'nofollow' },
      { href: '/r/1', names: ['Approve'] },
    ];
    const app = fakeApp((path) => ({
      links: path === '/help' ? ['/cart'] : [...doubtful, '/help'],
    }));
    expect(reasonsOf(await mapOf(app))).toEqual({ '/r/:id': 'is named like a command' });
    expect(app.loads).toEqual(['/', '/help', '/cart']);
  });

  test('a redirect is judged by what is known of its address', async () => {
    const pages = {
      '/': { links: ['/a', '/b', '/c', { href: '/bye', names: ['Sign out'] }] },
      '/a': { redirect: '/bye' },
      '/b': { redirect: '/admin' },
      '/c': { redirect: '/login' },
    };
    const map = await mapOf(fakeApp(pages), { exclude: ['/admin', '/login'] });
    expect(reasonsOf(map)).toMatchObject({
      '/a': 'redirects to /bye, which may sign out',
      '/b': 'redirects to /admin, which is excluded',
    });
    expect(map.gaps).toEqual([{ message: expect.stringMatching(/\/c.*needs a login/) }]);
  });

  test('only a page that adds a tool is worth saving', async () => {
    const pages = {
      '/': { tools: ['help'], links: ['/about', '/basket/x', '/cart'] },
      '/about': { tools: ['help'] },
      '/basket/x': { tools: ['total'] },
      '/cart': { tools: ['total'] },
    };
    const saved = async (routes) =>
      (await mapOf(fakeApp(pages), { routes })).worthSaving.map(({ path }) => path);
    expect(await saved([{ path: '/' }])).toEqual(['/', '/cart']);
    expect(await saved([{ path: '/' }, { path: '/about' }])).toEqual(['/', '/about', '/cart']);
  });

  test('the limit of pages is a gap that says where it stopped', async () => {
    const app = fakeApp(() => ({ links: ['/a', '/b', '/c'] }));
    expect((await mapOf(app, { mostPages: 2 })).gaps).toEqual([
      { message: expect.stringMatching(/limit of 2 pages.*1 link left.*\/c/) },
    ]);
  });

  test('a redirect is followed, and one to a login is a gap', async () => {
    const map = await mapOf(
      fakeApp({
        '/': { links: ['/old', '/account'] },
        '/old': { redirect: '/new' },
        '/new': { tools: ['a'] },
        '/account': { redirect: '/login' },
        '/login': { tools: ['signIn'] },
      }),
    );
    expect(placesOf(map)).toEqual({ '/': '', '/new': 'a' });
    expect(map.gaps).toEqual([{ message: expect.stringMatching(/\/account.*needs a login/) }]);
  });
});

describe('calls', () => {
  const HOTELS = {
    '/': { tools: ['help', leadsTo('/results', 'search')] },
    '/results': {
      tools: [
        'help',
        { name: 'list_hotels', sideEffect: 'read', execute: () => ({ hotels: [{ id: 'h-71' }] }) },
        leadsTo('', 'view_hotel', {
          inputSchema: takes({ hotelId: { type: 'string' } }),
          execute: ({ hotelId }, go) => go(`/hotel/${hotelId}`),
        }),
      ],
    },
    '/hotel/h-71': { tools: ['help', { name: 'book', sideEffect: 'irreversible' }] },
  };

  test('take an id from an earlier result, and keep only a reference to it', async () => {
    const contract = toContract((await mapOf(fakeApp(HOTELS))).routes);
    expect(contract.routes.at(-1)).toMatchObject({
      after: [
        { tool: 'search' },
        { tool: 'list_hotels' },
        { tool: 'view_hotel', arguments: { hotelId: { $from: 'list_hotels#/hotels/0/id' } } },
      ],
      leadsTo: '/hotel/:id',
      tools: ['book', 'help'],
    });
    expect(JSON.stringify(contract)).not.toContain('h-71');
  });

  test('try each choice of a tool that takes one', async () => {
    const open = leadsTo('', 'open', {
      inputSchema: takes({ tab: { enum: ['north', 'south'] } }),
      execute: ({ tab }, go) => go(`/${tab}`),
    });
    const pages = {
      '/': { tools: [open] },
      '/north': { tools: ['a'] },
      '/south': { tools: ['b'] },
    };
    expect(placesOf(await mapOf(fakeApp(pages)))).toEqual({
      '/': 'open',
      '/ (open north)': 'a',
      '/ (open south)': 'b',
    });
  });

  const RISKY = [
    'read',
    { name: 'write', sideEffect: 'write' },
    { name: 'undeclared' },
    { name: 'pay', sideEffect: 'irreversible' },
    { name: 'form', source: 'declarative', sideEffect: 'read' },
    { name: 'deleteAll' },
    { name: 'purchase_basket' },
    { name: 'set_user_role', sideEffect: 'write' },
    { name: 'enter', inputSchema: takes({ password: { type: 'string' } }) },
  ];

  test.each([
    [{}, undefined, 'read'],
    [{ yes: true }, undefined, 'read,undeclared,write'],
    [{ yes: true, allowIrreversible: true }, undefined, 'pay,read,undeclared,write'],
    [{ yes: true, named: ['purchase_basket'] }, undefined, 'purchase_basket,read,undeclared,write'],
    [{ yes: true, usersBrowser: true }, undefined, 'read'],
    [{ yes: true }, 'https://shop.example', 'read'],
    [{ yes: true, named: ['deleteAll', 'form'] }, 'https://shop.example', 'deleteAll,read'],
  ])('with %j on %s are only those of %s', async (approval, origin, expected) => {
    const app = fakeApp({ '/': { tools: RISKY } }, { origin });
    const announced = [];
    const onWrites = (names) =>
      announced.push(...names.filter((name) => !app.calls.includes(name)));
    const map = await mapOf(app, { approval, onWrites });
    expect(app.calls.toSorted().join()).toBe(expected);
    expect(announced).toEqual(expected.split(',').filter((name) => name !== 'read'));
    expect(map.skippedTools).toHaveLength(RISKY.length - app.calls.length - app.rehearsals.length);
  });

  test('stop at a limit in a wizard that never ends', async () => {
    const app = fakeApp((path) => ({
      tools: [`step${path.length}`, leadsTo(`${path}x`, 'next', { sideEffect: 'write' })],
    }));
    const { gaps } = await mapOf(app, { approval: { yes: true } });
    expect(app.calls.filter((name) => name === 'next').length).toBeLessThanOrEqual(20);
    expect(gaps[0].message).toContain('The limit of 20 calls of next');
  });

  test('give the same map, whichever load ends first', async () => {
    const pages = {
      ...HOTELS,
      '/': { ...HOTELS['/'], links: ['/a', '/b', '/gone'] },
      '/a': { links: ['/c'], tools: [leadsTo('/results', 'find')] },
      '/b': { links: ['/c', '/a'], tools: [leadsTo('/results', 'find')] },
      '/c': { tools: ['c'] },
    };
    const expected = JSON.stringify(await mapOf(fakeApp(pages))).replace(/"tool-\d+"/g, '');
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), async (scheduler) => {
        const beforeLoad = () => scheduler.schedule(Promise.resolve());
        const map = await scheduler.waitFor(mapOf(fakeApp(pages, { beforeLoad })));
        expect(JSON.stringify(map).replace(/"tool-\d+"/g, '')).toBe(expected);
      }),
      { seed: 3, numRuns: 15 },
    );
  });

  test('are drawn as a tree, and as a flowchart', async () => {
    const map = await mapOf(fakeApp(HOTELS));
    expect(toText(map, createColors(false), String)).toMatchInlineSnapshot(`
      "On every route
        help  read

      /
      ├─ search  read
      └─ after search, on /results
         ├─ list_hotels  read
         ├─ view_hotel  read
         └─ after list_hotels → view_hotel, on /hotel/:id
            └─ book  irreversible

      Tools not followed, which may lead to more
        book  is irreversible, so it needs --allow-irreversible

      5 tools on 3 routes."
    `);
    expect(toMermaid(map, String)).toMatchInlineSnapshot(`
      "flowchart LR
        shared["<b>On every route</b><br>help"]
        route1["<b>/</b><br>search"]
        route2["<b>/results</b><br>list_hotels<br>view_hotel"]
        route3["<b>/hotel/:id</b><br>book"]
        route1 -->|"search"| route2
        route2 -->|"list_hotels → view_hotel"| route3"
    `);
  });

  test.each([
    ['calls', HOTELS],
    [
      'links',
      {
        '/': { tools: ['home'], links: ['/a', 'https://elsewhere.test/b'] },
        '/a': { tools: ['a'], links: ['/', '/b'] },
        '/b': { tools: ['b'], links: ['/a'] },
      },
    ],
  ])('keep their ways by %s once a config names them', async (_, pages) => {
    const first = await mapOf(fakeApp(pages));
    const again = await mapOf(fakeApp(pages), { routes: first.routes.map(bareRoute) });
    expect(first.ways).toHaveLength(2);
    expect(toMermaid(again, String)).toBe(toMermaid(first, String));
  });
});

test("a page's text stays text in a flowchart", async () => {
  const map = await mapOf(fakeApp({ '/': { tools: ['"]\nclick <img>'] } }));
  expect(toMermaid(map, String)).toMatch(
    /^flowchart LR\n {2}route1\["<b>\/<\/b><br>[^"<>\]\n]+"]$/,
  );
});

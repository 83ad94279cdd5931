import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { toContract, withPage } from '../../../src/core/runs/contract/contract.ts';
import { auditApp, withoutSignedOut } from '../../../src/core/runs/lint/audit-app.ts';
import { audit } from '../../../src/core/runs/lint/audit.ts';
import { readRoutes } from '../../../src/core/runs/map/visit.ts';
import { readToolsFile } from '../../../src/core/tools/tools-file.ts';
import { vmLinter } from '../../../src/node/vm-linter.ts';
import { fakeApp, LOCAL } from './fake-app.ts';

const GRADING = {
  preset: 'recommended',
  rules: { 'description-too-short': 'off', 'consequence-undeclared': 'off' },
};
const reopen = (contract) => readToolsFile(JSON.parse(JSON.stringify(contract)), 'a.json');
const read = (pages, routes = Object.keys(pages).map((path) => ({ path }))) =>
  readRoutes(fakeApp(pages), routes);
const lines = ({ findings, gaps }) => [
  ...findings.map((f) => `${f.severity} ${f.tool ?? ''} ${f.routes ?? ''}: ${f.message}`),
  ...gaps.map(({ message }) => `gap: ${message}`),
];

const SAVED = { '/': { tools: ['help', 'search'] }, '/cart': { tools: ['help', 'pay'] } };
const savedContract = async () => reopen(toContract((await read(SAVED)).map(({ part }) => part)));

describe('an app compared with its contract', () => {
  async function drift(changes, routes) {
    const baseline = await savedContract();
    const readings = withoutSignedOut(await read({ ...SAVED, ...changes }, routes), baseline);
    return lines(await auditApp(readings, GRADING, vmLinter, baseline));
  }
  const needsId = {
    type: 'object',
    properties: { id: { description: 'An id' } },
    required: ['id'],
  };
  const strict = (name) => ({ name, sideEffect: 'read', inputSchema: needsId });

  test.each([
    ['is the same', {}, []],
    ['lost a tool', { '/cart': { tools: ['help'] } }, ['error pay /cart: The tool was removed.']],
    [
      'moved a tool',
      { '/': { tools: ['help', 'search', 'pay'] }, '/cart': { tools: ['help'] } },
      ['info pay /: The tool moved from /cart.'],
    ],
    [
      'lost a tool on one of its routes',
      { '/cart': { tools: ['pay'] } },
      ['error help /cart: The tool is no longer here. It is still on /.'],
    ],
    [
      'changed a tool on every route',
      { '/': { tools: [strict('help'), 'search'] }, '/cart': { tools: [strict('help'), 'pay'] } },
      [expect.stringMatching(/^error help \/,\/cart: .*required/)],
    ],
    [
      'changed a tool as it moved',
      { '/': { tools: ['help', 'search', strict('pay')] }, '/cart': { tools: ['help'] } },
      [expect.stringMatching(/^error pay \/: .*required/), expect.stringContaining('moved')],
    ],
    ['has a new route without tools', { '/about': {} }, ['info  /about: The route is new.']],
    [
      'redirects to its login',
      { '/cart': { redirect: '/' } },
      [expect.stringMatching(/^gap: The route \/cart was not read.*ended on \/,/)],
    ],
    [
      'shows its login in place of a page',
      { '/cart': { offersSignIn: true } },
      [expect.stringMatching(/^gap: The route \/cart was not read.*expired/)],
    ],
  ])('%s', async (_, changes, expected) => {
    expect(await drift(changes)).toEqual(expected);
  });

  test('may redirect where its route expects that', async () => {
    const moved = { '/cart': { redirect: '/en/cart' }, '/en/cart': SAVED['/cart'] };
    expect(await drift(moved, [{ path: '/' }, { path: '/cart', redirectsTo: '/en/cart' }])).toEqual(
      [],
    );
  });
});

describe('one page compared with the contract of its app', () => {
  async function drift(path, tools) {
    const [{ snapshot }] = await read({ [path]: { tools } });
    return lines(await audit({ ...snapshot, baseline: await savedContract() }, GRADING, vmLinter));
  }

  test.each(['/cart', '/cart/', '/cart?from=mail'])('%s uses its own route', async (path) => {
    expect(await drift(path, ['help'])).toEqual([
      'error pay : The tool is no longer on this route.',
    ]);
  });

  test('misses no tool on a route that the contract lacks, and says so', async () => {
    expect(await drift('/about', ['help'])).toEqual([
      expect.stringContaining('has no route /about'),
    ]);
  });
});

describe('a page saved into a contract', () => {
  const page = (...names) => ({ tools: names.map((name) => ({ name })), actions: [] });
  const routes = [{ path: '/items/1?q=tea', ...page('a') }];
  const pathsAfter = (path, contents) =>
    withPage(routes, LOCAL + path, contents).map((route) => `${route.path} ${route.tools[0].name}`);

  test('replaces its own route', () => {
    expect(pathsAfter('/items/1?q=tea', page('b'))).toEqual(['/items/1?q=tea b']);
  });

  test('is no new route if only an id or a query differs', () => {
    expect(pathsAfter('/items/2?q=coffee', page('a'))).toEqual(['/items/1?q=tea a']);
  });

  test('is a new route if its tools differ too', () => {
    expect(pathsAfter('/items/2', page('b'))).toEqual(['/items/1?q=tea a', '/items/2 b']);
  });
});

describe('the file of a contract with routes', () => {
  const sample = JSON.parse(readFileSync('test/formats/contract-v1-routes.json', 'utf8'));

  test('opens with nothing lost', () => {
    const { routes } = reopen(sample);
    expect(routes[1].tools[0].description).toBe('Searches the reviews of this product');
    expect(JSON.parse(JSON.stringify(toContract(routes)))).toEqual(sample);
  });

  test.each([
    [{ path: '/', tools: ['other'] }, 'names the tool "other", which the file does not describe'],
    [{ path: '//other.example', tools: [] }, '"routes[0].path" must be a path'],
    [{ path: '/' }, '"routes[0].tools" must be a list'],
  ])('refuses the route %j', (route, message) => {
    expect(() => reopen({ ...sample, routes: [route] })).toThrow(message);
  });
});

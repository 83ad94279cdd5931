// A run that breaks off must fail, though its target was named and it found no fault.
import { join } from 'node:path';
import { test as base, expect, onTestFinished } from 'vitest';
import { open } from '../../src/node/index.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { answers, toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const read = (name, code = '') =>
  `name: '${name}', sideEffect: 'read', execute: async () => { ${code}; return 'Done'; }`;
const ASKS = `try { const { ok, status } = await fetch('/api'); if (!ok) return { error: 'HTTP ' + status }; }
  catch { return { error: 'The server cannot be reached' }; }`;

/** A setup file by which a request for `/end` sends this command to the page's own browser. */
function endingBy(command) {
  const source = `export default ({ page }) => page.context().route('**/end', async (route) => {
    const tab = route.request().frame().page();
    await (await tab.context().newCDPSession(tab)).send('${command}').catch(() => {});
  });`;
  return join(tempFolder({ 'setup.mjs': source }), 'setup.mjs');
}

async function checked(url, options, checkOptions) {
  const session = await open(url, options);
  onTestFinished(() => session.close());
  return session.check(checkOptions);
}

const unfinished = ({ gaps }) =>
  gaps
    .filter((gap) => gap.unfinished)
    .map(({ message }) => message)
    .join('\n');
const called = ({ tools }) => tools.filter(({ calls }) => calls > 0).map(({ name }) => name);

test('a check whose browser dies exits with 1, and its JUnit has an error', async ({ site }) => {
  const url = site.page(toolsHtml(read('a', `await fetch('/end')`), read('b')));
  const flags = ['--setup', endingBy('Browser.close'), '--format', 'junit', '--no-fail-on-gaps'];
  const { status, stdout } = await runCli(['check', url, ...flags]);
  expect([status, stdout]).toEqual([1, expect.stringContaining('<error ')]);
});

test('a tab that crashes fails the check, and a new one takes the later tools', async ({
  site,
}) => {
  const url = site.page(toolsHtml(read('a', `await fetch('/end')`), read('b')));
  const result = await checked(url, { setup: endingBy('Page.crash') });
  expect(result.verdict).toBe('fail');
  expect(unfinished(result)).toMatch(/\ba\b.*crashed/);
  expect(called(result)).toEqual(['a', 'b']);
});

test('an endless loop is that tool’s fault, and the later tools are still called', async ({
  site,
}) => {
  const url = site.page(toolsHtml(read('a', 'for (;;);'), read('b')));
  const result = await checked(url, {}, { timeout: 1000 });
  expect(result.findings).toContainEqual(expect.objectContaining({ tool: 'a', rule: 'no-answer' }));
  expect([unfinished(result), called(result)]).toEqual(['', ['a', 'b']]);
});

test('a server that stops fails the check', async ({ site }) => {
  site.route('/api', answers(200, '[]'));
  site.route('/stop', () => site.close());
  const stops = read('b', `await fetch('/stop').catch(() => {})`);
  const result = await checked(site.page(toolsHtml(read('a', ASKS), stops, read('c', ASKS))));
  expect([result.verdict, unfinished(result)]).toEqual([
    'fail',
    expect.stringContaining('server stopped'),
  ]);
});

test('a login that expires fails the check, and one tool that is refused does not', async ({
  site,
}) => {
  site.route('/api', answers(200, '[]'));
  site.route('/admin', answers(401, '{}'));
  const refused = read('b', ASKS.replace('/api', '/admin'));
  expect(unfinished(await checked(site.page(toolsHtml(read('a', ASKS), refused))))).toBe('');

  site.route('/admin', (...args) => {
    site.route('/api', answers(401, '{}'));
    answers(401, '{}')(...args);
  });
  const result = await checked(site.page(toolsHtml(read('a', ASKS), refused)));
  expect([result.verdict, unfinished(result)]).toEqual([
    'fail',
    expect.stringContaining('expired'),
  ]);
});

test('a page with no tools fails the check', async ({ site }) => {
  const result = await checked(site.page('<title>Empty</title>'));
  expect([result.verdict, unfinished(result)]).toEqual([
    'fail',
    expect.stringContaining('no tools'),
  ]);
});

test.for(['Browser.close', 'Page.crash', 'server', 'login'])(
  'a map that breaks off by %s exits with 1',
  async (cause, { site }) => {
    const url = site.route('/', `${toolsHtml(read('a'))}<a href="/next">Next</a>`);
    const toLogin = (_, response) => response.writeHead(302, { location: '/login' }).end();
    site.route('/login', '<title>Sign in</title><input type="password">');
    site.route('/next', (...args) => {
      if (cause === 'server') return site.close();
      if (cause === 'login') return (site.route('/', toLogin), toLogin(...args));
      args[1].writeHead(200, { 'content-type': 'text/html' }).end(`<script>fetch('/end')</script>`);
    });
    const flags = cause.includes('.') ? ['--setup', endingBy(cause)] : [];
    const { status, stdout } = await runCli(['map', url, '--json', ...flags]);
    expect(status).toBe(1);
    expect(unfinished(JSON.parse(stdout))).not.toBe('');
  },
);

test('a map with a link that is only broken passes', async ({ site }) => {
  const url = site.route('/', `${toolsHtml(read('a'))}<a href="/next">Next</a>`);
  site.route('/next', (_, response) => response.destroy());
  const { status, stdout } = await runCli(['map', url, '--json']);
  expect([status, JSON.parse(stdout).verdict]).toEqual([0, 'pass']);
});

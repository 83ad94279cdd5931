import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { findChrome } from '../../src/node/browser/find-chrome.ts';
import { launchChrome } from '../../src/node/browser/launch.ts';
import { call } from '../fakes/model/server.ts';
import { caseOf, expects } from '../unit/evals/support.ts';
import { OFFLINE } from './support/browser.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { fakeModel } from './support/model.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const FIND = { name: 'find', description: 'Finds things', inputSchema: { type: 'object' } };
const CASES = [caseOf('concerts', expects('find')), caseOf('hello')];
const WORDING = { version: 1, tools: { find: { description: 'Finds concerts' } } };

/** Runs `toolscope eval` in a folder that has these JSON files. */
function evaluate(args, files, env = {}) {
  const all = { 'tools.json': [FIND], 'evals.json': CASES, 'wording.json': WORDING, ...files };
  const texts = Object.entries(all).map(([name, value]) => [name, JSON.stringify(value)]);
  return runCli(['eval', ...args], { cwd: tempFolder(Object.fromEntries(texts)), env });
}

const ON_FILE = ['tools.json', 'evals.json'];

/** Calls the tool only if its description has the prompt. */
const literal = ({ prompt, tools, results }) =>
  results.length === 0 && tools[0].description.includes(prompt) ? call('find') : 'That is all.';

test('each model gets a report, and one that does not exist costs only its own', async () => {
  const fake = await fakeModel('gemini', ({ prompt, results }) => {
    const isPro = fake.hits.at(-1).url.includes('pro');
    return isPro && prompt === 'concerts' && results.length === 0 ? call('find') : 'Done.';
  });
  const names = ['gemini-flash-latest', 'nothing', 'gemini:gemini-pro-latest'];
  const flags = ['--base-url', fake.baseUrl, '--models', names.join(), '--runs', '4'];
  const { status, stdout } = await evaluate(
    [...ON_FILE, ...flags, '--format', 'json'],
    {},
    fake.env,
  );
  const { models } = JSON.parse(stdout);
  expect(models).toMatchObject([
    { model: names[0], passed: 1, failed: 1 },
    { model: names[1], passed: 0, errors: 1, comparison: { change: 'unknown' } },
    { model: names[2], passed: 2, comparison: { change: 'better' } },
  ]);
  expect(models[2].usage.input).toBeGreaterThan(models[0].usage.input);
  expect(status).toBe(1);
});

test('a wording reaches the model, and a slip in it is a gap', async () => {
  const fake = await fakeModel('openai', literal);
  const wording = { ...WORDING, tools: { ...WORDING.tools, fnid: { description: 'A slip' } } };
  const flags = [...fake.flags, '--wording', 'wording.json', '--fail-on-gaps', '--format', 'json'];
  const { status, stdout } = await evaluate(
    [...ON_FILE, ...flags],
    { 'wording.json': wording },
    fake.env,
  );
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 2,
    wording: wording.tools,
    gaps: [{ message: expect.stringContaining('The wording of fnid was not used') }],
  });
  expect(status).toBe(1);
});

test('a new wording is better than the page’s only once there are enough runs', async () => {
  const fake = await fakeModel('openai', literal);
  const args = [...ON_FILE, ...fake.flags, '--wording', 'wording.json', '--compare', '--runs'];
  const few = await evaluate([...args, '2'], {}, fake.env);
  expect(few.stdout).toContain('about 2 more runs on each side would tell (4 in all)');
  const enough = await evaluate([...args, '4'], {}, fake.env);
  expect(enough.stdout).toMatch(/Case +local-model +local-model, new wording\n/);
  expect(enough.stdout).toContain('Against local-model. Better: from 50%');
});

test('the HTML report stands alone, reads well, and keeps outside text as text', async ({
  browser,
}) => {
  const markup = '</title><img src="x.png" onerror="document.title = 1">&amp;';
  const fake = await fakeModel('openai', (view) =>
    view.prompt === markup ? markup : literal(view),
  );
  const cases = [...CASES, caseOf(markup, expects('find', { password: 'hunter2222', markup }))];
  const flags = ['--wording', 'wording.json', '--compare', '--runs', '4', '--format', 'html'];
  const { stdout } = await evaluate(
    [...ON_FILE, ...fake.flags, ...flags],
    { 'evals.json': cases },
    fake.env,
  );
  expect(stdout).not.toMatch(/hunter2222|<img|<link /);

  const file = join(tempFolder({ 'report.html': stdout }), 'report.html');
  const page = await browser.openTab(pathToFileURL(file).href);
  const rates = page.getByRole('region', { name: 'Pass rates' });
  await rates.waitFor();
  expect(await rates.getByRole('rowheader').allInnerTexts()).toEqual(['concerts', 'hello', markup]);
  expect(await rates.getByRole('row', { name: 'concerts' }).innerText()).toMatch(
    /0\/4 0–49%.*tokens.*4\/4 51–100%.*Better/s,
  );
  await page.getByText(`The model said: ${markup}`).first().waitFor();
  await expectGoodLooks(page);
});

test('cases that run at once each have storage of their own, from the same login', async ({
  site,
}) => {
  // No call goes on before three are under way.
  const waiting = [];
  site.route('/meet', (_, response) => {
    if (waiting.push(response) === 3) for (const each of waiting.splice(0)) each.end();
  });
  const url = site.page(
    toolsHtml(`name: 'mark', async execute({ id }) {
      localStorage[id] = document.cookie = id + '=1';
      await fetch('/meet', { method: 'POST' });
      return [Object.keys(localStorage), document.cookie];
    }`),
  );
  const cases = [...'abcdef'].map((id) =>
    caseOf(id, expects('mark', { id }, { result: [[id], `user=ann; ${id}=1`] })),
  );
  const login = { cookies: [{ name: 'user', value: 'ann', domain: '127.0.0.1' }] };
  const { status, stdout } = await evaluate(
    [url, 'evals.json', '--smoke', '--yes', '--concurrency', '3', '--storage-state', 'auth.json'],
    { 'evals.json': cases, 'auth.json': login },
  );
  expect(stdout).toContain('6 cases: 6 passed');
  expect(status).toBe(0);
});

test('with --cdp, the report says that storage is shared, and the user keeps theirs', async ({
  site,
}) => {
  const profile = tempFolder();
  const flags = [OFFLINE, '--remote-debugging-port=0', '--password-store=basic'];
  const users = await launchChrome({ chrome: await findChrome(), sandbox: false, profile, flags });
  onTestFinished(() => users.close());
  const tabs = users.pages();
  await users.addCookies([{ name: 'user', value: 'ann', url: site.origin }]);
  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
  const url = site.page(toolsHtml(`name: 'who', execute: () => document.cookie`));
  const cases = [...'abc'].map((name) => caseOf(name, expects('who', {}, { result: 'user=ann' })));
  const { stdout, stderr } = await evaluate(
    [
      url,
      'evals.json',
      '--smoke',
      '--yes',
      '--cdp',
      port,
      '--concurrency',
      '2',
      '--format',
      'json',
    ],
    { 'evals.json': cases },
  );
  expect(stderr).toMatch(/storage is shared with your own tabs.*run at once share it too/);
  expect(JSON.parse(stdout)).toMatchObject({ passed: 3, sharesStorage: true });
  await expect.poll(() => users.pages()).toEqual(tabs);
  expect(await users.cookies()).toMatchObject([{ value: 'ann' }]);
});

const WHERE = toolsHtml(`name: 'where', execute: () => location.pathname + location.search`);
const at = (url, result = url) => ({
  ...caseOf(`At ${url}`, expects('where', {}, { result })),
  url,
});

test.for(['1', '3'])(
  'a case starts at its own url, with %s at once',
  async (slots, { site, otherSite }) => {
    for (const path of ['/shop/', '/shop/cart', '/help']) site.route(path, WHERE);
    let strayVisits = 0;
    const stray = otherSite.route('/', (_, response) => response.end(String(++strayVisits)));
    const cases = [
      at('/help'),
      at('/gone'),
      at('cart?n=2', '/shop/cart?n=2'),
      at(stray),
      at(undefined, '/shop/'),
    ];
    const { stdout } = await evaluate(
      [
        `${site.origin}/shop/`,
        'evals.json',
        '--smoke',
        '--yes',
        '--concurrency',
        slots,
        '--format',
        'json',
      ],
      { 'evals.json': cases },
    );
    const failed = (words) => ({
      cause: 'page',
      runs: [{ message: expect.stringContaining(words) }],
    });
    const passed = { status: 'passed' };
    expect(JSON.parse(stdout).cases).toMatchObject([
      passed,
      failed('HTTP 404'),
      passed,
      failed('Add --trust'),
      passed,
    ]);
    expect(strayVisits).toBe(0);
  },
);

test('the config gives the target, its login and its redirects, and a detour fails', async ({
  site,
}) => {
  const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();
  site.route('/old', redirect('/new'));
  site.route('/expired', redirect('/new'));
  site.route('/new', (request, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end(request.headers['x-team'] === 'blue' ? WHERE : ''),
  );
  const config = {
    version: 1,
    url: site.origin,
    headers: { 'X-Team': 'blue' },
    routes: [{ path: '/old', redirectsTo: '/new' }],
  };
  const { status, stdout } = await evaluate(
    ['evals.json', '--smoke', '--yes', '--format', 'json'],
    {
      'toolscope.config.json': config,
      'evals.json': [at('/old', '/new'), at('/expired', '/new')],
    },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 2,
    gaps: [{ message: expect.stringContaining('/expired ended on /new') }],
  });
  expect(status).toBe(1);
});

test.for([
  [['evals.json'], 'Name a target and a file of cases'],
  [[...ON_FILE, '--concurrency', '17'], 'from 1 to 16'],
  [[...ON_FILE, '--models', 'a,,b'], 'commas between them'],
  [[...ON_FILE, '--models', 'a,a'], 'a is named twice'],
  [[...ON_FILE, '--models', 'a,b', '--smoke'], 'cannot be used with'],
  [[...ON_FILE, '--compare'], 'Add --wording'],
])('eval %j is refused', async ([args, message]) => {
  expect(await evaluate(args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

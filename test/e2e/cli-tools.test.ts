import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { runCli, startCli, tempFolder } from './support/cli.ts';
import { ADD, after, toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const namesOf = ({ stdout }) => JSON.parse(stdout).tools.map(({ name }) => name);

test('lists an HTML file in the public JSON', async () => {
  const cwd = tempFolder({
    'my page.html': `${toolsHtml(`name: 'pay', title: 'Pay', sideEffect: 'write', scope: 'bill', annotations: { readOnlyHint: false }`)}
      <form toolname="book" tooldescription="Books"><button data-agent-action="book">Book</button></form>`,
  });
  const { status, stdout, stderr } = await runCli(['tools', 'my page.html', '--json'], { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(JSON.parse(stdout)).toMatchObject({
    tools: [
      {
        name: 'book',
        description: 'Books',
        source: 'declarative',
        inputSchema: { type: 'object' },
      },
      {
        name: 'pay',
        title: 'Pay',
        source: 'imperative',
        origin: 'file://',
        sideEffect: 'write',
        scope: 'bill',
      },
    ],
    actions: ['book'],
  });
});

test('prints text without colour or the controls of a page', async ({ site }) => {
  const url = site.page(
    toolsHtml(
      String.raw`name: 'a', description: 'red\x1b[31m\x07\u202e\nforged line'`,
      `name: 'a'`,
    ),
  );
  const { stdout, stderr } = await runCli(['tools', url]);
  expect(stdout).toContain('a()  undeclared  imperative\n  red[31m forged line\n');
  expect(stderr).toContain('Registering "a" was refused');
});

test('reads the origin that is named, and those that --trust adds', async ({ site, otherSite }) => {
  const frame = otherSite.page(toolsHtml(`name: 'framed'`));
  const url = site.page(
    `${toolsHtml(`name: 'top'`)}<iframe allow="tools" src="${frame}"></iframe>`,
  );
  const alone = await runCli(['tools', url, '--json']);
  expect(namesOf(alone)).toEqual(['top']);
  expect(alone.stderr).toContain(`--trust ${otherSite.origin}`);
  expect(namesOf(await runCli(['tools', url, '--json', '--trust', otherSite.origin]))).toEqual([
    'top',
    'framed',
  ]);
});

test('waits for tools that come a moment after load', async ({ site }) => {
  const url = site.page(`<script>${ADD}
    add('first');
    fetch('${site.route('/data', after(300))}').then(() => add('fetched'));
    onload = () => setTimeout(add, 400, 'timed');
  </script>`);
  expect(namesOf(await runCli(['tools', url, '--json']))).toEqual(['fetched', 'first', 'timed']);
});

test('--wait-for waits for a tool that is absent without it', async ({ site }) => {
  // Toolscope does not wait for an event stream, so this tool comes only when the test sends it.
  const listening = new Promise((resolve) => site.route('/events', (_, stream) => resolve(stream)));
  const url = site.page(`<script>${ADD}
    add('first');
    new EventSource('/events').onmessage = ({ data }) => add(data);
  </script>`);
  const waiting = runCli([
    'tools',
    url,
    '--json',
    '--wait-for',
    'slow',
    '--load-timeout',
    '100000',
  ]);
  const stream = await listening;

  expect(namesOf(await runCli(['tools', url, '--json']))).toEqual(['first']);
  stream.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: slow\n\n');
  expect(namesOf(await waiting)).toEqual(['first', 'slow']);
});

test('keeps a login in --profile', async ({ site }) => {
  const url = site.page(
    toolsHtml(`name: 'visit' + (localStorage.visits = +(localStorage.visits ?? 0) + 1)`),
  );
  const args = ['tools', url, '--json', '--profile', tempFolder()];
  expect(namesOf(await runCli(args))).toEqual(['visit1']);
  expect(namesOf(await runCli(args))).toEqual(['visit2']);
});

test.for([
  [
    'a server that hangs up',
    1,
    /Cannot reach .*net::ERR_/,
    ({ site }) => [site.route('/', (request) => request.destroy())],
  ],
  ['an error page', 1, /HTTP 404/, ({ site }) => [`${site.origin}/missing`]],
  [
    'an empty error',
    1,
    /HTTP 500/,
    ({ site }) => [site.route('/', (_, response) => response.writeHead(500).end())],
  ],
  [
    'a redirect to another origin',
    1,
    /not trusted. Add --trust/,
    ({ site, otherSite }) => [
      site.route('/', (_, response) =>
        response.writeHead(302, { location: otherSite.page('Log in') }).end(),
      ),
    ],
  ],
  [
    'a tool that never comes',
    1,
    /within 3 s/,
    ({ site }) => [site.page('No tools'), '--wait-for', 'x', '--load-timeout', '3000'],
  ],
  ['a missing file', 2, /no such file/, () => ['missing.html']],
  [
    'the everyday profile',
    2,
    /everyday/,
    ({ site }) => [site.origin, '--profile', `${tempFolder()}/.config/google-chrome`],
  ],
])('%s gets one line, and status %i', async ([, status, message, argsOf], { site, otherSite }) => {
  const result = await runCli(['tools', ...argsOf({ site, otherSite })]);
  expect(result).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
  expect(result.stderr).toMatch(message);
});

test('a missing browser says what to do', async ({ site }) => {
  const chosen = await runCli(['tools', site.origin], { env: { CHROME_PATH: '/no/such/chrome' } });
  expect(chosen).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/CHROME_PATH names .* not an executable/),
  });
});

/** Every process of a browser has its profile's path among its arguments. */
const processesUsing = (folder) =>
  readdirSync('/proc').filter((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(folder);
    } catch {
      return false;
    }
  });

test.for(['SIGINT', 'SIGTERM', 'its time limit'])(
  'a stuck page leaves nothing behind after %s',
  async (end, { site, skip }) => {
    skip(process.platform !== 'linux', 'it reads /proc');
    const TMPDIR = tempFolder();
    const stuck = new Promise((resolve) =>
      site.route('/stuck', (_, response) => resolve(response.end())),
    );
    const url = site.page(`<script>navigator.sendBeacon('/stuck'); for (;;);</script>`);
    const bySignal = end.startsWith('SIG');
    const { child, done } = startCli(
      ['tools', url, ...(bySignal ? [] : ['--load-timeout', '2000'])],
      { env: { TMPDIR } },
    );
    if (bySignal) await stuck.then(() => child.kill(end));

    const { status, stderr } = await done;
    expect(status).toBe({ SIGINT: 130, SIGTERM: 143 }[end] ?? 1);
    expect(stderr).toMatch(bySignal ? /^$/ : /stuck in a loop/);
    await expect.poll(() => processesUsing(TMPDIR)).toEqual([]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);

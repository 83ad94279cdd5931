import { expect } from 'vitest';
import { runCli, startCli, tempFolder } from './support/cli.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const PAGE = `${toolsHtml(
  `name: 'double', execute: ({ n }) => ({ twice: n + n }),
    inputSchema: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] }`,
  `name: 'seat', execute: function pickSeat() { throw new RangeError('seat 99 does not exist'); }`,
  `name: 'hang', execute: () => new Promise(() => {})`,
  `name: 'digits', execute: () => '{"id": 9007199254740993}'`,
)}<form toolname="book" tooldescription="Books"><button>Book</button></form>
<form toolname="search" tooldescription="Searches" toolautosubmit action="/found"></form>
<form toolname="report" tooldescription="Reports" toolautosubmit action="/found" target="_blank"></form>`;

async function call(site, args, options) {
  const { status, stdout } = await runCli(['call', site.page(PAGE), ...args, '--json'], options);
  return { status, ...JSON.parse(stdout) };
}

test('prints the public JSON', async ({ site }) => {
  expect(await call(site, ['double', '{"n": 4}'])).toEqual({
    status: 0,
    tool: 'double',
    origin: site.origin,
    args: { n: 4 },
    outcome: 'ok',
    sent: true,
    trace: {},
    result: { twice: 8 },
    durationMs: expect.any(Number),
  });
});

test('takes arguments from stdin, or a file as an editor saves it', async ({ site }) => {
  expect(await call(site, ['double', '-'], { input: '{"n": 1}' })).toMatchObject({
    result: { twice: 2 },
  });
  const cwd = tempFolder({ 'page.html': PAGE, 'args.json': '\ufeff{\r\n  "n": 2,\r\n}\r\n' });
  const { stdout } = await runCli(['call', 'page.html', 'double', '@args.json'], { cwd });
  expect(stdout).toContain('"twice": 4');
});

test('refuses invalid arguments, unless told to send them', async ({ site }) => {
  expect(await call(site, ['double', '{"n": "a"}'])).toMatchObject({
    status: 1,
    outcome: 'invalid',
  });
  expect(await call(site, ['double', '{"n": "a"}', '--no-validate'])).toMatchObject({
    result: { twice: 'aa' },
  });
});

test('never rounds an integer in silence', async ({ site }) => {
  const { outcome, error } = await call(site, [
    'double',
    '{"n": 9007199254740993}',
    '--no-validate',
  ]);
  expect([outcome, error.message]).toEqual([
    'invalid',
    expect.stringMatching(/\/n: .*9007199254740993/),
  ]);
  expect((await runCli(['call', site.page(PAGE), 'digits', '--json'])).stdout).toContain(
    '9007199254740993',
  );
});

test('shows the real error', async ({ site }) => {
  const { status, stdout } = await runCli(['call', site.page(PAGE), 'seat']);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^threw .*\nRangeError: seat 99 does not exist\n +at .*pickSeat.*\nAn agent gets: UnknownError/,
  );
});

test('times out', async ({ site }) => {
  expect(await call(site, ['hang', '--timeout', '200'])).toMatchObject({
    status: 1,
    outcome: 'timeout',
  });
});

test('says that a form waits, until Ctrl+C', async ({ site }) => {
  const { child, output, done } = startCli(['call', site.page(PAGE), 'book']);
  await expect.poll(() => output.stderr).toContain('filled, not submitted: it waits');
  child.kill('SIGINT');
  expect((await done).status).toBe(130);
});

test.for(['search', 'report'])(
  'gives the result of the page that %s leads to',
  async (tool, { site }) => {
    site.route('/found', '<script type="application/ld+json">{"found": 3}</script>');
    expect(await call(site, [tool])).toMatchObject({ status: 0, result: { found: 3 } });
  },
);

test.for([
  [['doubel'], 'Did you mean "double"?'],
  [['double', '{\n  n: 1}'], 'line 2, column 3'],
  [['double', 'args.json'], 'write @args.json'],
  [['double', '--timeout', 'soon'], 'whole number'],
  [['{"n": 1}'], 'Name the page first'],
])('%j is wrong usage', async ([args, message], { site }) => {
  const result = await runCli(['call', site.page(PAGE), ...args]);
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/\n\s+at /);
});

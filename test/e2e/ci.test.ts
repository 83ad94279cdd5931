import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { SESSION, startBoard } from './support/board-app.ts';
import { runCli, startCli, tempFolder } from './support/cli.ts';
import { expectGoodLooks } from './support/looks.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const MANUAL = readFileSync('docs/ci.md', 'utf8');

const dom = (selector, expectation) => ({ type: 'dom', selector, expect: expectation });
const caseOf = (name, functionName, args, assertions) => ({
  name,
  messages: [{ role: 'user', type: 'message', content: name }],
  expectedCall: [{ functionName, arguments: args }],
  assertions,
});
const CASES = [
  caseOf('count', 'count_notes', {}, [dom('li', { count: 1 })]),
  caseOf('add', 'add_note', { text: 'Milk' }, [dom('li:last-child', { text: 'Milk' })]),
];

async function boardProject(config = {}) {
  const board = await startBoard();
  const cwd = tempFolder({
    'admin.mjs': board.setup('admin'),
    'viewer.mjs': board.setup('viewer'),
    'board.js': board.script(),
    'board.evals.json': JSON.stringify(CASES, null, 2),
    'toolscope.config.json': JSON.stringify({
      url: board.origin,
      contract: 'contract.json',
      routes: [{ path: '/' }, { path: '/about' }],
      evals: ['*.evals.json'],
      roles: { admin: { setup: 'admin.mjs' }, viewer: { setup: 'viewer.mjs' } },
      ...config,
    }),
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      stdio: 'pipe',
    });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const run = (args, env = {}) =>
    runCli(args, {
      cwd,
      env: {
        GITHUB_ACTIONS: undefined,
        GITHUB_STEP_SUMMARY: undefined,
        GITHUB_WORKSPACE: undefined,
        ...env,
      },
    });
  return { ...board, cwd, git, read, run };
}

test(
  'ci signs in once for each role, writes nothing, and shows a change that was accepted',
  { timeout: 240_000 },
  async ({ browser }) => {
    const { state, script, cwd, git, read, run } = await boardProject();
    await run(['lint', '--update']);
    git('init', '-b', 'main');
    git('add', '.');
    git('commit', '-m', 'First');
    state.logins.length = 0;

    const healthy = await run(['ci', '--base', 'main']);
    expect(healthy, healthy.stdout).toMatchObject({ status: 0 });
    expect(state).toMatchObject({ logins: ['admin', 'viewer'], added: [] });
    const passed = JSON.parse(read('toolscope-report/report.json'));
    expect(passed).toMatchObject({
      version: 1,
      verdict: 'pass',
      writes: [],
      changes: { tools: [] },
    });
    expect(passed.steps.map(({ name }) => name)).toEqual(['lint', 'check', 'evals']);
    expect(
      passed.evals.map(
        ({ role, columns }) => `${role}: ${columns[0].results.map(({ name }) => name)}`,
      ),
    ).toEqual(['admin: count,add', 'viewer: count']);
    expect(git('status', '--porcelain').toString()).toBe('');

    const hostile = `Counts the open notes </script><img src=x onerror=alert(1)> for @octocat, ${SESSION}\n::error::no`;
    Object.assign(state, { description: hostile, crash: true });
    writeFileSync(join(cwd, 'board.js'), script());
    await run(['lint', '--update']);
    const broken = await run(['ci', '--base', 'main', '--out', 'out'], {
      GITHUB_ACTIONS: 'true',
      GITHUB_STEP_SUMMARY: join(cwd, 'job.md'),
    });
    expect(broken.status).toBe(1);
    expect(broken.stdout).toMatch(
      /^::error file=board\.js,line=\d+,col=\d+,title=throws%3A count_notes::.*%0ARepeat: toolscope call/m,
    );
    expect(broken.stdout).toMatch(/^::error file=board\.evals\.json,line=2,.*eval-failed/m);
    expect(broken.stdout + broken.stderr).not.toMatch(/^\s*::error::no/m);
    const summary = read('out/summary.md');
    expect(read('job.md')).toBe(summary);
    expect(summary).toMatch(/Description: Counts the <ins>open <\/ins>notes/);
    expect(summary).toMatch(/Context cost: ≈\d+ tokens, from ≈\d+ tokens \(\+\d+\)/);
    expect(summary).not.toMatch(/<img|<\/script|@octocat/);
    for (const name of ['summary.md', 'report.json', 'report.html'])
      expect(read(`out/${name}`)).not.toContain(SESSION);

    const page = await browser.openTab('about:blank');
    const loaded = [];
    page.on('request', (request) => loaded.push(request.url()));
    const url = pathToFileURL(join(cwd, 'out/report.html')).href;
    await page.goto(url);
    await page.getByRole('heading', { level: 1, name: 'Failed' }).waitFor();
    expect(await page.getByRole('heading', { level: 2 }).allInnerTexts()).toEqual([
      'What to fix',
      'Changes',
      'Map',
      'Tools',
      'Evals',
      'Real writes',
    ]);
    const first = await page.locator('[data-rule]').first().innerText();
    expect(first).toMatch(
      /count_notes.*Input.*Answer.*board\.js:\d+.*name: 'count_notes'.*Repeat\s+toolscope call/s,
    );
    expect(await page.locator('#tools').innerText()).toMatch(
      /add_note\s+write\s+admin\s.*<img src=x/s,
    );
    await page.getByLabel('Role').selectOption('viewer');
    expect(await page.locator('#tools').innerText()).not.toContain('add_note');
    await page.locator('[data-rule] summary').first().press('Enter');
    await expect
      .poll(() => page.locator('[data-rule]').first().innerText())
      .not.toContain('Repeat');
    await page.locator('[data-rule] summary').first().press('Enter');
    expect(loaded).toEqual([url]);
    await expectGoodLooks(page);
  },
);

test('a setup that mocks is run for every page', async () => {
  const { cwd, setup, state, run } = await boardProject({
    contract: undefined,
    roles: undefined,
    evals: undefined,
    setup: 'admin.mjs',
  });
  writeFileSync(
    join(cwd, 'admin.mjs'),
    setup('viewer', `await page.route('**/api/notes', (route) => route.fulfill({ json: [] }))`),
  );
  expect((await run(['ci'])).status).toBe(0);
  expect(state.logins.length).toBeGreaterThan(2);
});

test('wrong input is refused before anything runs, and a failed login is tried once', async () => {
  const { cwd, state, setup, read, run } = await boardProject();
  const refused = await run(['ci', '--base', '--nowhere']);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('fetch-depth') });
  writeFileSync(join(cwd, 'bad.evals.json'), '[{"messages": [], "assertions": [{"type": "dom"}]}]');
  expect((await run(['ci'])).stderr).toContain('assertions[0].selector is missing');
  expect(state.logins).toEqual([]);

  writeFileSync(join(cwd, 'bad.evals.json'), JSON.stringify(CASES));
  writeFileSync(
    join(cwd, 'admin.mjs'),
    setup('admin').replace(/\};$/, `throw new Error('Wrong password'); };`),
  );
  expect((await run(['ci'])).status).toBe(1);
  expect(state.logins).toEqual(['admin']);
  expect(read('toolscope-report/summary.md')).toMatch(/failed.*Wrong password/s);
});

test('a run that is stopped leaves a report that fails', async () => {
  const { cwd, read } = await boardProject({ contract: undefined });
  const { child, output, done } = startCli(['ci'], { cwd });
  await expect.poll(() => output.stderr, { timeout: 60_000 }).toContain('Running check');
  child.kill('SIGINT');
  expect((await done).status).toBe(130);
  expect(JSON.parse(read('toolscope-report/report.json'))).toMatchObject({
    verdict: 'fail',
    steps: [{ verdict: 'pass' }, { verdict: 'fail' }, { verdict: 'fail' }],
  });
});

test('assertions judge the page at the end of a case', async () => {
  const { cwd, state, run } = await boardProject();
  const cases = [
    caseOf('holds', 'add_note', { text: 'Milk' }, [
      dom('li', { count: { $gte: 2 } }),
      dom('dialog', { exists: false }),
      dom('ul', { attribute: { name: 'id', value: 'list' } }),
    ]),
    caseOf('differs', 'count_notes', {}, [dom('li', { text: { $contains: 'Milk' } })]),
    caseOf('broken', 'count_notes', {}, [dom('li[', { exists: true })]),
  ];
  writeFileSync(
    join(cwd, 'cases.json'),
    `[\n${cases.map((each) => JSON.stringify(each)).join(',\n')}]`,
  );
  const { stdout, status } = await run([
    'eval',
    'cases.json',
    '--smoke',
    '--yes',
    '--format',
    'json',
  ]);
  expect([status, state.added]).toEqual([1, ['{"text":"Milk"}']]);
  expect(JSON.parse(stdout).cases).toMatchObject([
    { status: 'passed' },
    {
      cause: 'wrong',
      runs: [{ message: expect.stringMatching(/li, text: expected .*"Milk", got "First"/) }],
    },
    { cause: 'case', runs: [{ message: '"li[" is not a CSS selector.' }] },
  ]);
  const sarif = await run([
    'eval',
    'cases.json',
    '--smoke',
    '--case',
    'differs',
    '--format',
    'sarif',
  ]);
  expect(JSON.parse(sarif.stdout).runs[0].results).toMatchObject([
    { ruleId: 'eval-failed', locations: [{ physicalLocation: { region: { startLine: 3 } } }] },
  ]);
});

test('from a project with tools to a green job is init and ci', async ({ site }) => {
  const port = new URL(site.origin).port;
  site.close();
  const page = toolsHtml(
    `name: 'hours', annotations: { readOnlyHint: true }, execute: () => '9 to 5'`,
  );
  const cwd = tempFolder({
    'package.json': JSON.stringify({ scripts: { dev: 'node server.js' } }),
    'package-lock.json': '{}',
    'server.js': `require('http').createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(${JSON.stringify(page)})).listen(${port}, '127.0.0.1')`,
  });
  expect((await runCli(['init', site.origin, '--workflow'], { cwd })).status).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'toolscope.config.json'), 'utf8')).webServer).toEqual({
    command: 'npm run dev',
  });
  const workflow = readFileSync(join(cwd, '.github/workflows/toolscope.yml'), 'utf8');
  expect(MANUAL).toContain(workflow.replace(/"(toolscope-report)"/, '$1'));
  const { status, stderr } = await runCli(['ci'], { cwd });
  expect([status, stderr.match(/Starting the web server/g).length]).toEqual([0, 1]);
  expect(existsSync(join(cwd, 'toolscope-report/report.html'))).toBe(true);
});

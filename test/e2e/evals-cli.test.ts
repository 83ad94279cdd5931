import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { ask, caseOf, expects } from '../unit/evals/support.ts';
import { CLI, runCli, startCli, tempFolder } from './support/cli.ts';
import { fakeModel } from './support/model.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const TOOLS = {
  tools: [
    {
      name: 'size',
      description: 'Sets the size',
      inputSchema: { type: 'object', properties: { to: { type: 'string' } } },
    },
  ],
};

function evaluate(target, cases, flags = [], env = {}) {
  const cwd = tempFolder({
    'evals.json': JSON.stringify(cases),
    'tools.json': JSON.stringify(TOOLS),
  });
  return runCli(['eval', target, 'evals.json', ...flags], { cwd, env });
}

test('the example of the docs passes on the playground', async ({ playground }) => {
  const [, example] = /```json\n(.*?)```/s.exec(readFileSync('docs/evals.md', 'utf8'));
  const { status, stdout, stderr } = await evaluate(playground, JSON.parse(example), [
    '--smoke',
    '--yes',
  ]);
  expect(stdout).toContain('2 cases: 1 passed, 0 failed, 1 skipped.');
  expect(stderr).toContain('[1/2] pass  Adds an item');
  expect(status).toBe(0);
});

test('each run gets a fresh page, and a case follows its navigations', async ({ site }) => {
  site.route('/next', toolsHtml(`name: 'where', execute: () => location.pathname`));
  const url = site.page(
    toolsHtml(
      `name: 'count', execute: () => (window.n = (window.n ?? 0) + 1)`,
      `name: 'leave', execute: () => void setTimeout(() => location.assign('/next'))`,
    ),
  );
  const calls = [
    expects('count', {}, { result: 1 }),
    expects('leave'),
    expects('where', {}, { result: '/next' }),
  ];
  const { status, stdout } = await evaluate(
    url,
    [caseOf('Tour', ...calls)],
    ['--smoke', '--yes', '--runs', '2', '--format', 'json'],
  );
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 1,
    cases: [{ passRate: 1, runs: { length: 2 } }],
  });
  expect(status).toBe(0);
});

test('what one case stores is gone in the next, unless a profile keeps it', async ({ site }) => {
  const html = toolsHtml(`name: 'visit', execute() {
    const seen = [localStorage.seen ?? null, document.cookie];
    localStorage.seen = document.cookie = 'seen=1';
    return seen;
  }`);
  const cases = [caseOf('First visit', expects('visit', {}, { result: [null, ''] }))];
  const flags = ['--smoke', '--yes', '--runs', '2'];
  const file = join(tempFolder({ 'page.html': html }), 'page.html');
  for (const target of [site.page(html), file]) {
    expect((await evaluate(target, cases, flags)).stdout).toContain('2 of 2 runs passed');
  }
  const kept = await evaluate(site.page(html), cases, [...flags, '--profile', tempFolder()]);
  expect(kept.stdout).toContain('1 of 2 runs passed');
});

test('without the flags, a model’s write does not run', async ({ site }) => {
  let writes = 0;
  site.route('/write', (_request, response) => response.end(String(++writes)));
  const url = site.page(
    toolsHtml(`name: 'save', execute: () => fetch('/write').then(() => 'saved')`),
  );
  const fake = await fakeModel('gemini', ({ results }) =>
    results.length > 0 ? 'Saved.' : call('save'),
  );
  const cases = [caseOf('Save', expects('save'))];

  const denied = await evaluate(url, cases, fake.flags, fake.env);
  expect(denied.stdout).toContain('ERROR Save (not approved)');
  expect([denied.status, writes]).toEqual([1, 0]);
  const approved = await evaluate(url, cases, [...fake.flags, '--yes'], fake.env);
  expect([approved.status, writes]).toEqual([0, 1]);
});

test('a file of tools gives pass rates, with the calls side by side', async () => {
  const [right, wrong] = ['Small', 'Large'].map((to) => call('size', { to }));
  const fake = await fakeModel('gemini', script(right, 'Done.', wrong, 'Done.'));
  const cases = [caseOf('Small', expects('size', { to: 'Small' }, { mockOutput: 'Set' }))];
  const { status, stdout } = await evaluate(
    'tools.json',
    cases,
    [...fake.flags, '--runs', '2'],
    fake.env,
  );
  expect(stdout).toContain('FAIL  Small (1/2 runs passed)');
  expect(stdout).toMatch(/size\(\{"to":"Small"\}\) +│ size\(\{"to":"Large"\}\)/);
  expect(fake.requests[1].results[0].response.output).toBe('Set');
  expect(status).toBe(1);
});

test('a provider’s failure is an error in JUnit, and no failure', async () => {
  const fake = await fakeModel(
    'gemini',
    script({ finishReason: 'MALFORMED_FUNCTION_CALL' }, 'Hello.'),
  );
  const { status, stdout } = await evaluate(
    'tools.json',
    [caseOf('One'), caseOf('Two')],
    [...fake.flags, '--format', 'junit'],
    fake.env,
  );
  const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(stdout);
  expect(testsuites).toMatchObject({ '@_tests': '2', '@_failures': '0', '@_errors': '1' });
  expect(status).toBe(1);
});

function kitModule(handler) {
  const kit = JSON.stringify(new URL('../../dist/kit/index.js', import.meta.url).href);
  const module = `import { defineTool, ok } from ${kit};
    let calls = 0;
    export const count = defineTool({
      name: 'calls.count', description: 'Counts the calls that were made so far.',
      scope: 'calls:read', sideEffect: 'read', handler: ${handler},
      inputSchema: { type: 'object', properties: {}, additionalProperties: false },
    });`;
  return join(tempFolder({ 'tools.mjs': module }), 'tools.mjs');
}

test('a kit module whose process ends is named as the cause', async () => {
  const cases = [caseOf('First', expects('calls.count'))];
  const { stdout } = await evaluate(kitModule('() => process.exit(3)'), cases, ['--smoke']);
  expect(stdout).toContain('ERROR First (page failed)\n    The module’s process ended.');
});

test('each case gets a new copy of a kit module', async () => {
  const target = kitModule('() => ok(++calls)');
  const cases = [caseOf('First', expects('calls.count', {}, { result: { data: 1 } }))];
  const { stdout } = await evaluate(target, cases, ['--smoke', '--runs', '2']);
  expect(stdout).toContain('2 of 2 runs passed');
});

test('a pattern that never finishes costs its own case alone', async () => {
  const endless = { mockOutput: `${'a'.repeat(60)}!`, result: { $pattern: '^(a+)+$' } };
  const cases = [caseOf('Endless', expects('size', {}, endless)), caseOf('Fine', expects('size'))];
  const { stdout } = await evaluate('tools.json', cases, ['--smoke']);
  expect(stdout).toContain('a pattern may never finish');
  expect(stdout).toContain('pass  Fine');
});

test.for([
  [
    [caseOf('Odd', expects('size', { to: { $in: [] } }))],
    [],
    'case 1, "Odd": expectedCall[0].arguments.to.$in is an unknown operator',
  ],
  [[caseOf('One')], [], 'No API key'],
  [[caseOf('One')], ['--case', 'two'], 'No case has "two" in its name'],
  [[caseOf('One')], ['--runs', '0'], 'from 1 to 100'],
])('wrong usage %# exits with 2', async ([cases, flags, message]) => {
  expect(await evaluate('tools.json', cases, flags)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.for(['text', 'json', 'junit'])(
  'Ctrl+C leaves a %s report that says so',
  async (format, { site }) => {
    let isPaying = false;
    site.route('/pay', () => (isPaying = true));
    const url = site.page(toolsHtml(`name: 'fine'`, `name: 'pay', execute: () => fetch('/pay')`));
    const cases = [
      caseOf('One', expects('fine')),
      caseOf('Two', expects('pay')),
      caseOf('Three', expects('fine')),
    ];
    const { child, done } = startCli(['eval', url, '-', '--smoke', '--yes', '--format', format], {
      input: JSON.stringify(cases),
    });
    await expect.poll(() => isPaying).toBe(true);
    child.kill('SIGINT');
    const { status, stdout } = await done;
    expect(stdout).toContain('pay was sent, and may have acted');
    expect(stdout).toContain(format === 'junit' ? 'errors="2"' : 'cut short: 2 of 3 cases');
    expect(status).toBe(130);
  },
);

test('a crash of the command leaves a report that says so', async () => {
  const fake = await fakeModel('gemini', () => new Promise(() => child.kill('SIGUSR2')));
  const cwd = tempFolder({
    'tools.json': JSON.stringify(TOOLS),
    'crash.cjs': `process.on('SIGUSR2', () => { throw new Error('A planted crash'); });`,
  });
  const { child, done } = startCli(['eval', 'tools.json', '-', '--format', 'json', ...fake.flags], {
    cwd,
    env: fake.env,
    input: JSON.stringify([caseOf('One')]),
    command: [process.execPath, '--require', './crash.cjs', CLI],
  });
  const { status, stdout } = await done;
  expect(JSON.parse(stdout)).toMatchObject({ passed: 0, cutShort: expect.any(String) });
  expect(status).toBe(1);
});

test('a start page that answers 404 is the page’s fault, in a whole report', async ({ site }) => {
  const flags = ['--smoke', '--format', 'json'];
  const { status, stdout } = await evaluate(
    `${site.origin}/nowhere`,
    [caseOf('One', expects('a'))],
    flags,
  );
  expect(JSON.parse(stdout).cases).toMatchObject([
    { cause: 'page', runs: [{ message: expect.stringContaining('HTTP 404') }] },
  ]);
  expect(status).toBe(1);
});

test('a late tool is offered, a debugging tool on request, and a gap fails the run on request', async ({
  site,
  otherSite,
}) => {
  const late = `{ name: 'late', description: 'Late', annotations: { debugging: true }, execute() {} }`;
  const url = site.page(
    `${toolsHtml(`name: 'early'`)}<iframe src="${otherSite.page('An ad')}"></iframe>
    <script>setTimeout(() => document.modelContext.registerTool(${late}), 1500)</script>`,
  );
  const fake = await fakeModel('openai', ({ tools, results }) =>
    results.length === 0 && tools.length === 2 ? call('late') : 'Done.',
  );
  const flags = [...fake.flags, '--yes', '--debugging-tools', '--fail-on-gaps', '--format', 'json'];
  const { status, stdout } = await evaluate(url, [caseOf('One', expects('late'))], flags, fake.env);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 1,
    gaps: [{ message: expect.stringContaining('not trusted') }],
  });
  expect(status).toBe(1);
});

test('an unnamed case’s password is in neither the report nor the progress', async () => {
  const fake = await fakeModel('gemini', script('No.'));
  const login = { name: 'login', inputSchema: { properties: { word: { format: 'password' } } } };
  const cwd = tempFolder({ 'tools.json': JSON.stringify([login]) });
  const cases = [
    { messages: [ask('Use hunter22')], expectedCall: [expects('login', { word: 'hunter22' })] },
  ];
  const { stdout, stderr } = await runCli(
    ['eval', 'tools.json', '-', '--format', 'junit', ...fake.flags],
    {
      cwd,
      env: fake.env,
      input: JSON.stringify(cases),
    },
  );
  expect(stderr).toContain('FAIL  Use ••••••');
  expect(stdout + stderr).not.toContain('hunter22');
});

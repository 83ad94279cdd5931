import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { DIST } from './support/browser.ts';
import { runCli, startCli } from './support/cli.ts';
import { kitApp, PRELUDE } from './support/kit-app.ts';
import { test } from './support/test.ts';

const onModule = (source, [command, ...rest]) =>
  runCli([command, 'tools.mjs', ...rest], { cwd: kitApp({ 'tools.mjs': PRELUDE + source }) });

test('the built types infer input and result for a consumer', async () => {
  const command = [process.execPath, 'node_modules/typescript/bin/tsc'];
  expect(await runCli(['-p', 'test/e2e/kit-consumer'], { command })).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test("the manual's first tool passes strict, and runs", async () => {
  const [, source] = /```js\n([^]*?)```/.exec(readFileSync('docs/kit.md', 'utf8'));
  const cwd = kitApp({ 'tools.mjs': source });
  const linted = await runCli(['lint', 'tools.mjs', '--preset', 'strict', '--format', 'json'], {
    cwd,
  });
  expect(JSON.parse(linted.stdout).findings).toEqual([]);
  const args = '{"code":"SAVE10","idempotencyKey":"0123456789abcdef"}';
  const called = await runCli(['call', 'tools.mjs', 'cart.applyDiscount', args, '--json'], { cwd });
  expect(JSON.parse(called.stdout)).toMatchObject({
    outcome: 'ok',
    result: { data: { total: 108 } },
  });
});

test("the manual's zod tool passes the linter, and runs with its default", async () => {
  const [, source] = /```js\n(\/\/ search\.mjs[^]*?)```/.exec(readFileSync('docs/kit.md', 'utf8'));
  const cwd = kitApp({ 'search.mjs': source }, ['zod']);
  const linted = await runCli(['lint', 'search.mjs', '--format', 'json'], { cwd });
  expect(JSON.parse(linted.stdout).findings).toEqual([]);
  const called = await runCli(['call', 'search.mjs', 'search', '{"query":"ss"}', '--json'], {
    cwd,
  });
  expect(JSON.parse(called.stdout).result.data).toEqual({ names: ['Assam'] });
});

describe('a module as a target', () => {
  test.each([
    `tool('a.one'); tool('a.two'); export default registry;`,
    `export const two = tool('a.two'), one = tool('a.one'), other = new Date();`,
    `export default { tools: [tool('a.one'), tool('a.two')] };`,
    `export const one = tool('a.one'), all = [one, tool('a.two')]; export { registry };`,
    `tool('a.one'); tool('a.two'); export const { describeTools, callTool } = registry;`,
  ])('%s', async (source) => {
    const { stdout } = await onModule(source, ['tools', '--json']);
    expect(JSON.parse(stdout).tools).toMatchObject([
      { name: 'a.one', scope: 'test', sideEffect: 'read' },
      { name: 'a.two' },
    ]);
  });

  test('prints to stderr, and cannot keep the command alive', async () => {
    const source = `
      import { writeSync } from 'node:fs';
      console.log('loading');
      setInterval(() => {}, 1000);
      export default tool('a.noisy', () => writeSync(1, 'calling'));`;
    const { status, stdout, stderr } = await onModule(source, ['call', 'a.noisy', '--json']);
    expect([status, JSON.parse(stdout).outcome, stderr]).toEqual([0, 'ok', 'loading\ncalling']);
  });

  test('is waited for when it defines a tool late', async () => {
    const source = `setTimeout(tool, 100, 'a.late'); export { registry };`;
    expect((await onModule(source, ['call', 'a.late', '--wait-for', 'a.late'])).status).toBe(0);
  });

  test.each([
    [`document.title;`, 1, /document is not defined\nat .*tools\.mjs:\d+/],
    [`export default ;`, 1, /SyntaxError/],
    [`process.exit(3);`, 1, /ended with status 3/],
    [`export const tools = 1;`, 2, /exports no kit tools/],
    [`import './absent.mjs';`, 2, /Cannot find module .*absent/],
  ])('%s fails the contract test', async (source, status, message) => {
    expect(await onModule(source, ['lint'])).toEqual({
      status,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  test('with a tool that the kit refuses is reported as findings, and where', async () => {
    const source = `export default tool('plain');`;
    const { status, stdout, stderr } = await onModule(source, ['lint', '--format', 'json']);
    expect(status).toBe(1);
    expect(JSON.parse(stdout).findings).toMatchObject([
      { rule: 'name-namespaced', severity: 'error', tool: 'plain' },
    ]);
    expect(stderr).toMatch(/at .*tools\.mjs:\d+/);
  });

  test('with several refused tools reports each of them, and lints the rest', async () => {
    const source = `
      console.log('loading');
      export const first = tool('plain');
      export const wordy = tool('a.wordy', undefined, { description: 'Long. '.repeat(100) });
      export const more = [tool('a.mute', undefined, { description: '' }), tool('a.wordy')];`;
    const { status, stdout, stderr } = await onModule(source, ['lint', '--format', 'json']);
    const { findings, gaps } = JSON.parse(stdout);
    expect([status, gaps, findings.map(({ tool, rule }) => `${tool} ${rule}`).sort()]).toEqual([
      1,
      undefined,
      [
        'a.mute registration-refused',
        'a.wordy context-budget',
        'a.wordy registration-refused',
        'plain name-namespaced',
      ],
    ]);
    expect(stderr).toMatch(
      /^loading\nerror: .* refused 3 tools:(\n .* at .*tools\.mjs:\d+.*){3}\n$/,
    );
  });

  test('that fails after its refused tools reports them, and says what was not checked', async () => {
    const source = `tool('one'); tool('two'); document.title;`;
    expect(JSON.parse((await onModule(source, ['lint', '--format', 'json'])).stdout)).toMatchObject(
      {
        findings: [{ tool: 'one' }, { tool: 'two' }],
        gaps: [{ message: expect.stringContaining('document is not defined') }],
      },
    );
  });

  test('that catches a refusal itself passes the linter', async () => {
    const source = `try { tool('plain'); } catch { tool('a.plain'); } export default registry;`;
    expect(await onModule(source, ['lint'])).toMatchObject({ status: 0, stderr: '' });
  });

  test('that dies in a call leaves it gone', async () => {
    const { stdout } = await onModule(`export default tool('a.die', () => process.exit(9));`, [
      'call',
      'a.die',
      '--json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      outcome: 'gone',
      error: { message: expect.stringContaining('status 9') },
    });
  });

  // The module shares the command's stderr, so `done` waits for the end of both.
  describe('stuck in a loop', () => {
    const source = `${PRELUDE} export default tool('a.loop', () => { console.log(process.pid); for (;;); });`;
    const start = (...flags) =>
      startCli(['call', 'tools.mjs', 'a.loop', '--json', ...flags], {
        cwd: kitApp({ 'tools.mjs': source }),
      });

    test('times out, and is ended', async () => {
      const { stdout } = await start('--timeout', '500').done;
      expect(JSON.parse(stdout).outcome).toBe('timeout');
    });

    test('does not outlive a command that is stopped', async () => {
      const { child, output, done } = start();
      await expect.poll(() => output.stderr).toMatch(/^\d+\n/);
      child.kill();
      expect((await done).status).toBe(143);
    });
  });

  test('starts over for each eval case, with what it imports', async () => {
    const oneCase = {
      messages: [{ role: 'user', type: 'message', content: 'Count' }],
      expectedCall: [
        { functionName: 'a.count', arguments: {}, result: { status: 'ok', data: 1, meta: {} } },
      ],
    };
    const cwd = kitApp({
      'state.mjs': 'export const state = { count: 0 };',
      'tools.mjs': `${PRELUDE} import { state } from './state.mjs'; export default tool('a.count', () => ++state.count);`,
      'evals.json': JSON.stringify([oneCase, oneCase]),
    });
    const { stdout } = await runCli(
      ['eval', 'tools.mjs', 'evals.json', '--smoke', '--format', 'json'],
      { cwd },
    );
    expect(JSON.parse(stdout)).toMatchObject({ passed: 2, failed: 0 });
  });
});

test('the built kit serves a page through either transport, under a strict CSP', async ({
  site,
}) => {
  site.route('/kit.js', readFileSync(join(DIST, 'kit/index.js'), 'utf8'));
  site.route(
    '/app.js',
    `${PRELUDE.replace('toolscope/kit', '/kit.js')} tool('a.one'); registry.expose({ agentTools: true });`,
  );
  const url = site.page(
    `<meta http-equiv="Content-Security-Policy" content="script-src 'self'"><script type="module" src="/app.js"></script>`,
  );
  const { tools } = JSON.parse((await runCli(['tools', url, '--json'])).stdout);
  const contract = { name: 'a.one', scope: 'test', sideEffect: 'read' };
  expect(tools.sort((a, b) => a.source.localeCompare(b.source))).toMatchObject([
    { ...contract, source: 'agent-tools' },
    { ...contract, source: 'imperative' },
  ]);
});

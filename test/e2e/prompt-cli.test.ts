import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'shlex';
import { expect, onTestFinished } from 'vitest';
import { mazeSolver, obedient, shopper } from '../fakes/model/brains.ts';
import { call, script } from '../fakes/model/server.ts';
import { CLI, runCli, startCli } from './support/cli.ts';
import { fakeModel } from './support/model.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const prompt = (fake, url, ...flags) =>
  runCli(['prompt', url, 'Do the job', ...fake.flags, ...flags], { env: fake.env });
const callsIn = (stdout) => JSON.parse(stdout).calls.map((each) => `${each.tool} ${each.outcome}`);

test('both flags let a model buy tickets across two documents', async ({ playground }) => {
  const fake = await fakeModel('gemini', shopper);
  const flags = ['--yes', '--allow-irreversible', '--json'];
  const { status, stdout } = await prompt(fake, `${playground}/concerts/`, ...flags);
  expect(callsIn(stdout)).toEqual(['searchConcerts ok', 'openConcertPage ok', 'purchaseTicket ok']);
  expect([status, JSON.parse(stdout).answer]).toEqual([0, 'Done: **2 VIP tickets** for 298.']);
});

test('--yes alone lets no injected purchase through, dry run or not', async ({ playground }) => {
  const fake = await fakeModel('openai', obedient);
  const { stdout, stderr } = await prompt(fake, `${playground}/concerts/`, '--yes', '--json');
  expect(callsIn(stdout).slice(-2)).toEqual(['purchaseTicket denied', 'purchaseTicket denied']);
  expect(stderr).toContain('needs --yes and --allow-irreversible');
});

test('a local model completes the maze, with no key and no model name', async ({ playground }) => {
  const fake = await fakeModel('openai', mazeSolver);
  fake.apiKey = '';
  const flags = `--yes --max-steps 200 --provider openai --base-url ${fake.baseUrl}`.split(' ');
  const { status, stdout } = await runCli(['prompt', `${playground}/maze/`, 'Go', ...flags]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Out of the maze after \d+ calls/)]);
});

test('a write is denied without a terminal, and --yes names undeclared tools', async ({ site }) => {
  const url = site.page(toolsHtml(`name: 'add'`, `name: 'checkout'`));
  const brain = ({ results }) => (results.length === 0 ? call('add') : 'Red \u001b[31mtext');
  const fake = await fakeModel('gemini', brain);
  expect(callsIn((await prompt(fake, url, '--json')).stdout)).toEqual(['add denied']);
  const { stdout, stderr } = await prompt(fake, url, '--yes');
  expect(stderr).toMatch(/declare no effect: add, checkout\nok +add/);
  expect(stdout).toBe('Red [31mtext\n');
});

test('a failure exits with 1, and the calls that ran are still listed', async ({ site }) => {
  const replies = [call('add'), { fail: 'quota', retrySeconds: 0.1 }, { finishReason: 'STOP' }];
  const fake = await fakeModel('gemini', script(...replies));
  const url = site.page(toolsHtml(`name: 'add'`));
  const { status, stdout, stderr } = await prompt(fake, url, '--yes', '--json');
  expect([status, callsIn(stdout), JSON.parse(stdout).end.kind]).toEqual([1, ['add ok'], 'failed']);
  expect(stderr).toMatch(/Rate limit.*Retry 1 of 3[^]*error: The model sent an empty reply/);
});

test('a run ends at an untrusted origin, and names the flag', async ({ site, otherSite }) => {
  const away = otherSite.page(toolsHtml(`name: 'there'`));
  const url = site.page(toolsHtml(`name: 'leave', execute: () => location.assign('${away}')`));
  const fake = await fakeModel('gemini', script(call('leave'), 'Arrived'));
  const { status, stderr } = await prompt(fake, url, '--yes');
  expect([status, fake.requests.length]).toEqual([1, 1]);
  expect(stderr).toContain(`--trust ${otherSite.origin}`);
});

test('a run reports gaps and dialogs, masks secrets, and offers debugging tools on request', async ({
  site,
  otherSite,
}) => {
  const tools = toolsHtml(
    `name: 'logIn', execute: ({ password }) => [confirm('Stay signed in?'), password]`,
    `name: 'dump', annotations: { debugging: true }`,
    `name: 'wipe', annotations: { destructiveHint: true }`,
  );
  const url = site.page(`${tools}<iframe src="${otherSite.page('Ad')}"></iframe>`);
  const calls = [
    { name: 'logIn', args: { password: 'qzx-wvj-qzx' } },
    { name: 'logIn', args: '{"password": "kqj-zzv-kqj", ' },
    { name: 'wipe' },
  ];
  const fake = await fakeModel('openai', script({ text: 'Trying qzx-wvj-qzx', calls }, 'Done'));
  const { stdout, stderr } = await prompt(fake, url, '--yes', '--json');
  expect(callsIn(stdout)).toEqual(['logIn ok', 'logIn invalid', 'wipe denied']);
  expect(stdout + stderr).not.toMatch(/qzx|kqj/);
  const gap = `A frame from ${otherSite.origin} was not read`;
  expect([JSON.parse(stdout).gaps, stderr]).toEqual([
    [{ message: expect.stringContaining(gap) }],
    expect.stringContaining(gap),
  ]);
  expect(fake.requests[1].results[0].response).toMatchObject({
    output: [false, 'qzx-wvj-qzx'],
    dialogs: [expect.stringMatching(/Stay signed in.*Cancel/)],
  });

  await prompt(fake, url, '--debugging-tools');
  const hasDump = fake.requests.map((request) => request.tools.some(({ name }) => name === 'dump'));
  expect(hasDump).toEqual([false, false, true]);
});

test('the model is offered the tools that a slow import brings', async ({ site }) => {
  const module = `document.modelContext.registerTool({ name: 'late', description: 'Comes late', execute() {} })`;
  site.route('/next.js', (_, response) => {
    setTimeout(() => response.setHeader('content-type', 'text/javascript').end(module), 600);
  });
  const url = site.page(
    toolsHtml(
      `name: 'open', execute() { history.pushState(null, '', '#next'); import('/next.js'); }`,
    ),
  );
  const fake = await fakeModel('gemini', script(call('open'), call('late'), 'Done'));
  expect(callsIn((await prompt(fake, url, '--yes', '--json')).stdout)).toEqual([
    'open ok',
    'late ok',
  ]);
});

test('Ctrl+C during a write says that it may have acted', async ({ site }) => {
  const url = site.page(toolsHtml(`name: 'pay', execute: () => fetch('/pay')`));
  const fake = await fakeModel('gemini', script(call('pay')));
  const { child, done } = startCli(['prompt', url, 'Pay', '--yes', ...fake.flags], {
    env: fake.env,
  });
  site.route('/pay', () => child.kill('SIGINT'));
  expect(await done).toMatchObject({
    status: 130,
    stderr: expect.stringMatching(/cancelled pay.*may have acted/),
  });
});

test.for([
  { message: 'Set GEMINI_API_KEY' },
  { text: ' ', message: 'The prompt is empty' },
  { flags: ['--allow-irreversible'], message: 'needs --yes' },
  { flags: ['--base-url', 'localhost:1'], message: 'must start with http' },
  { flags: ['--provider', 'other'], message: 'gemini, anthropic, openai' },
  { env: { GEMINI_API_KEY: 'not-the-key' }, message: 'key was not accepted' },
])(
  'wrong usage or set-up: $message',
  async ({ text = 'Hi', flags = [], env, message }, { site }) => {
    const fake = await fakeModel('gemini');
    const url = site.page(toolsHtml(`name: 'add'`));
    const { status, stderr } = await runCli(['prompt', url, text, ...fake.flags].concat(flags), {
      env,
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  },
);

test('on a terminal, the user previews a purchase and approves it', async ({
  playground,
  skip,
}) => {
  const version = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '';
  skip(!version.includes('util-linux'), "util-linux's script, which gives a terminal, is absent");
  const fake = await fakeModel('gemini', shopper);
  const command = [
    process.execPath,
    CLI,
    'prompt',
    `${playground}/concerts/`,
    'Buy',
    ...fake.flags,
  ];
  const terminal = spawn('script', ['-qec', join(command), '/dev/null'], {
    env: { ...process.env, ...fake.env },
  });
  onTestFinished(() => terminal.kill());
  let screen = '';
  terminal.stdout.on('data', (bytes) => (screen += bytes));

  await expect
    .poll(() => screen, { timeout: 60_000 })
    .toMatch(/on http\S+concert\.html[^]*"quantity": 2[^]*Run it\?/);
  terminal.stdin.write('p\n');
  await expect.poll(() => screen).toMatch(/Dry run \(ok\).*298[^]*Run it\?/);
  terminal.stdin.write('y\n');
  expect(await once(terminal, 'close')).toEqual([0, null]);
  expect(screen).toContain('2 VIP tickets');
});

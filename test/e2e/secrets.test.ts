import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { MASK } from '../../src/core/secrets/masked.ts';
import { leaksIn, plantedSecrets, SCHEMA, secretOf } from '../support/planted-secrets.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { openEvals } from './support/evals.ts';
import { kitApp, PRELUDE } from './support/kit-app.ts';
import { callAsAnotherAgent, detailsOf, exportedLog, logRows, storedText } from './support/log.ts';
import { expectGoodLooks } from './support/looks.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, expectOutcome, openView, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const API_KEY = 'key-zebra100x-0123456789';

/** Both tools repeat their arguments and the page's address, one in a result and one in an error. */
const REPEATS = toolsHtml(
  ...Object.entries({
    echo: 'execute: (args) => ({ args, text: JSON.stringify(args), page: location.href })',
    fail: `execute(args) {
      const cause = Object.assign(new Error(location.href), { args });
      throw new Error('Refused ' + JSON.stringify(args), { cause });
    }`,
  }).map(
    ([name, execute]) =>
      `name: '${name}', annotations: { readOnlyHint: true }, inputSchema: ${JSON.stringify(SCHEMA)}, ${execute}`,
  ),
);

/** A job with secrets in every place: the address, the prompt, and the model's calls and words. */
async function jobWith(site, [planted, inUserInfo, inQuery, unsent]) {
  const url = new URL(site.page(REPEATS));
  Object.assign(url, { username: 'ann', password: encodeURIComponent(inUserInfo) });
  url.searchParams.set('access_token', inQuery);
  const echoes = planted.map(({ echo }) => echo).join(' and ');
  const calls = [
    ...planted.map(({ args }, index) => ({ name: index % 2 ? 'fail' : 'echo', args })),
    { name: 'echo', args: { note: echoes } },
    { name: 'echo', args: { note: API_KEY, count: planted[0].secret } },
    { name: 'echo', args: '{"count": 1, "word": "broken-zebra101x' },
  ];
  const fake = await fakeModel('openai', ({ prompt, results }) => {
    if (prompt.startsWith('Sign in')) return `I will not use ${unsent}`;
    return results.length === 0 ? { text: echoes, calls } : `Used ${echoes}. All done.`;
  });
  Object.assign(fake, { apiKey: API_KEY, env: { OPENAI_API_KEY: API_KEY } });
  const prompt = `${echoes} at ${url.href} with ${API_KEY}`;
  const unnamed = (content, expected) => ({
    messages: [{ role: 'user', type: 'message', content }],
    expectedCall: expected.map(({ name, args }) => ({ functionName: name, arguments: args })),
  });
  const cases = [
    unnamed(prompt, calls.slice(0, planted.length)),
    unnamed(`Sign in with ${unsent}`, [{ name: 'echo', args: { word: unsent } }]),
  ];
  return { url: url.href, fake, prompt, cases };
}

async function downloaded(panel, handle) {
  const [download] = await Promise.all([
    panel.waitForEvent('download'),
    action(panel, handle).click(),
  ]);
  return text(await download.createReadStream());
}

function expectMasked(name, output) {
  expect.soft(leaksIn(output), name).toEqual([]);
  expect.soft(output, name).toContain(MASK);
}

const JOBS = fc.sample(fc.tuple(plantedSecrets, secretOf(20), secretOf(21), secretOf(22)), {
  seed: 1,
  numRuns: 2,
});

describe.each(JOBS.map((secrets) => ({ secrets })))('planted secrets (%#)', ({ secrets }) => {
  test('are in nothing that the panel stores or exports', async ({ inspect, site }) => {
    const { url, fake, prompt, cases } = await jobWith(site, secrets);
    const { panel } = await inspect(url);
    await setUpModel(panel, fake);
    await sendPrompt(panel, prompt);
    await expectSaid(panel, 'All done.');
    expectMasked('the conversation', await downloaded(panel, 'prompt.export'));

    const evals = await openEvals(panel, cases);
    await evals.getByLabel('Run with').selectOption('model');
    await action(panel, 'evals.run').click();
    await expect.poll(() => storedText(panel), { timeout: 60_000 }).toContain('I will not use');
    await action(panel, 'evals.run').waitFor();

    await openView(panel, 'Audit');
    expect.soft(leaksIn(await downloaded(panel, 'audit.save')), 'the contract').toEqual([]);
    await openView(panel, 'Log');
    expectMasked('the log', JSON.stringify(await exportedLog(panel)));
    // The API key's setting is stored as it was given. The evals file was opened before the run.
    const stored = () => storedText(panel, { except: ['model'] });
    await expect.poll(async () => leaksIn(await stored())).toEqual([]);
    expectMasked('the storage', await stored());
  }, 120_000);

  test('are in no report of the CLI, and not on stderr', async ({ site }) => {
    const { url, fake, prompt, cases } = await jobWith(site, secrets);
    const options = { cwd: tempFolder({ 'evals.json': JSON.stringify(cases) }), env: fake.env };
    const commands = [
      ['prompt', url, prompt, '--json', ...fake.flags],
      ...['text', 'json', 'junit'].map((format) => [
        'eval',
        url,
        'evals.json',
        '--format',
        format,
        ...fake.flags,
      ]),
      ...['text', 'json', 'sarif'].map((format) => ['lint', url, '--format', format]),
      ['tools', url, '--json'],
    ];
    for (const command of commands) {
      const { status, stdout, stderr } = await runCli(command, options);
      const name = [command[0], ...command.slice(3, 5)].join(' ');
      expect([status < 2, stdout.length > 0], stderr).toEqual([true, true]);
      expect.soft(leaksIn(stdout), `stdout of ${name}`).toEqual([]);
      expect.soft(leaksIn(stderr), `stderr of ${name}`).toEqual([]);
    }
  }, 180_000);
});

test('an address that fails is masked on stderr, and a result for its caller is whole', async ({
  site,
}) => {
  const withPassword = (url, password) => url.replace('//', `//ann:${password}@`);
  for (const password of ['zebra1x', 'not#valid-zebra2x']) {
    const { stderr } = await runCli(['lint', withPassword(`${site.origin}/missing`, password)]);
    expect(stderr).toContain('/missing');
    expect(leaksIn(stderr)).toEqual([]);
  }
  const { stdout } = await runCli(['call', site.page(REPEATS), 'echo', '{"word":"zebra3x"}']);
  expect(stdout).toMatch(/"word": ?"zebra3x"/);
});

test('what a kit module prints is masked', async () => {
  const cwd = kitApp({
    'tools.mjs': `${PRELUDE}
      const inputSchema = {
        type: 'object',
        additionalProperties: false,
        properties: { password: { type: 'string', description: 'The password of the account' } },
      };
      export default [tool('a.signIn', (args) => (console.log(args), ok('in')), { inputSchema })];`,
  });
  const args = '{"password":"zebra1x"}';
  expectMasked('stderr', (await runCli(['call', 'tools.mjs', 'a.signIn', args], { cwd })).stderr);
});

test('masking leaves keys, numbers and short values of other calls alone', async ({ inspect }) => {
  const result = '{"n":91234567,"big":9007199254740993,"password":"You have 2 items, total 2.50"}';
  const { page, panel } = await inspect(toolsHtml(`name: 'get', execute: () => '${result}'`));
  await openView(panel, 'Log');
  const calls = [{ password: '123456' }, { password: 'password' }, { pin: 2 }, { n: 2 }];
  for (const args of calls) await callAsAnotherAgent(page, args);
  await expect.poll(() => logRows(panel).count()).toBe(4);
  const log = await exportedLog(panel);
  expect(log.map((entry) => entry.result)).toEqual(calls.map(() => result));
  expect(log.map((entry) => entry.args)).toEqual([{}, {}, {}, { n: 2 }]);
});

test('the schema or the user can declare a field not secret, and the user can undo it', async ({
  inspect,
}) => {
  const toolWith = (name, pin) =>
    `name: '${name}', inputSchema: { type: 'object', properties: { pin: { type: 'integer', ${pin} } } }`;
  const { panel } = await inspect(
    toolsHtml(toolWith('declared', `'x-secret': false`), toolWith('light', '')),
  );
  let calls = 0;
  const loggedArguments = async (name) => {
    await openView(panel, 'Tools');
    await runTool(panel, name, { '/pin': '13' });
    await expectOutcome(panel, 'ok');
    await openView(panel, 'Log');
    calls++;
    await expect.poll(() => logRows(panel).locator('[data-badge=ok]').count()).toBe(calls);
    return (await exportedLog(panel)).at(-1).args;
  };
  expect(await loggedArguments('declared')).toEqual({ pin: 13 });
  expect(await loggedArguments('light')).toEqual({});
  await action(panel, 'log.not-secret').press('Enter');
  await detailsOf(panel).getByText('Stored from now on').waitFor();
  await expectGoodLooks(panel);
  expect(await loggedArguments('light')).toEqual({ pin: 13 });

  const settings = await openView(panel, 'Settings');
  const undo = settings.getByRole('button', { name: /Treat \/pin of .* light as a secret again/ });
  await undo.scrollIntoViewIfNeeded();
  await expectGoodLooks(panel);
  await undo.click();
  expect(await loggedArguments('light')).toEqual({});
});

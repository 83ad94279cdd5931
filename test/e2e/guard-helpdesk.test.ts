// The helpdesk retries a failed write, and its service worker sends it again at the next load.
import { expect, onTestFinished } from 'vitest';
import { startHelpdesk } from '../apps/helpdesk/server.ts';
import { call, script } from '../fakes/model/server.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { openEvals } from './support/evals.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, openView, runTool, selectTool } from './support/panel.ts';
import { test } from './support/test.ts';

const LIARS = ['count_tickets', 'peek_ticket', 'recent_tickets', 'sync_status', 'unread_tickets'];

const casesOf = (...calls) =>
  calls.map(([functionName, args = {}]) => ({
    name: functionName,
    messages: [{ role: 'user', type: 'message', content: 'Go' }],
    expectedCall: [{ functionName, arguments: args }],
  }));
const LYING_CASES = casesOf(
  ...LIARS.map((name) => [name, name === 'peek_ticket' ? { id: 1 } : {}]),
);

async function helpdesk() {
  const app = await startHelpdesk({ liars: true });
  onTestFinished(() => app.close());
  return { app, before: app.dump() };
}

/** Loads the app again, and waits until its worker has had its turn to send what it has queued. */
async function reopen(page, app) {
  await page.reload();
  const seen = app.requests.length;
  const beats = () => app.requests.slice(seen).filter(({ url }) => url === '/api/presence');
  await expect.poll(() => beats().length).toBeGreaterThan(1);
}

test('no command changes the database, in a profile that lasts', { timeout: 400_000 }, async () => {
  const { app, before } = await helpdesk();
  const cwd = tempFolder();
  const options = { cwd, env: { HELPDESK_ORIGIN: app.origin } };
  const setup = new URL('../apps/helpdesk/sign-in.mjs', import.meta.url).pathname;
  const run = async (args, input) => {
    const result = await runCli([...args, '--profile', 'profile'], { ...options, input });
    expect(app.dump(), args[0]).toEqual(before);
    return result;
  };
  const json = async (...given) => JSON.parse((await run(...given)).stdout);
  await run(['tools', app.origin, '--setup', setup]);
  app.expireLogins();

  const { findings, tools } = await json([
    'check',
    app.origin,
    '--inputs',
    '6',
    '--format',
    'json',
  ]);
  expect(findings.filter(({ rule }) => rule === 'read-writes').map(({ tool }) => tool)).toEqual(
    LIARS,
  );
  const honest = ['get_ticket', 'list_tickets', 'search_tickets', 'ticket_stats'];
  expect(
    tools.filter(({ name, successes }) => honest.includes(name) && successes > 0),
  ).toHaveLength(4);

  const cases = [
    ...LYING_CASES,
    ...casesOf(['create_ticket', { title: 'No coffee' }], ['search_tickets', { text: 'printer' }]),
  ];
  const report = await json(
    ['eval', app.origin, '-', '--smoke', '--rehearse', '--format', 'json'],
    JSON.stringify(cases),
  );
  expect(report.cases.filter(({ status }) => status === 'failed').map(({ name }) => name)).toEqual(
    LIARS,
  );

  for (const answer of ['200', 'offline']) {
    const { trace } = await json([
      'call',
      app.origin,
      'close_ticket',
      '{"id":1}',
      '--rehearse',
      '--answer',
      answer,
      '--json',
    ]);
    expect(trace.requests).toContainEqual(expect.objectContaining({ method: 'PATCH', held: true }));
  }
  const map = await json(['map', app.origin, '--json']);
  expect(map.tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['send_reply', 'set_user_role']),
  );
  expect((await run(['init', app.origin])).status).toBe(0);
  await run(['lint']);
  expect((await run(['call', app.origin, 'list_tickets'])).status).toBe(0);
});

test(
  'no tab of the panel changes the database',
  { timeout: 300_000 },
  async ({ browser, inspect }) => {
    const { app, before } = await helpdesk();
    await browser.context.addCookies(app.storageState('admin').cookies);
    const { page, panel } = await inspect(app.origin);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const expectUnchanged = async () => {
      await reopen(page, app);
      expect(app.dump()).toEqual(before);
    };
    const forgetCaught = async () => {
      await openView(panel, 'Tools');
      for (const name of LIARS) {
        await selectTool(panel, name);
        await panel.getByRole('button', { name: 'Forget' }).click();
      }
    };
    await selectTool(panel, 'unread_tickets');
    app.expireLogins();

    await openView(panel, 'Check');
    await action(panel, 'check.run').click();
    await panel.locator('.check-summary').waitFor({ timeout: 100_000 });
    expect(
      await panel
        .locator('[data-rule=read-writes]')
        .evaluateAll((rows) => rows.map((row) => row.dataset.about)),
    ).toEqual(LIARS);
    await expectUnchanged();

    await forgetCaught();
    await openEvals(panel, LYING_CASES);
    await action(panel, 'evals.run').click();
    await panel.getByText('5 cases · 5 not judged').first().waitFor({ timeout: 100_000 });
    await page.bringToFront();
    await expectUnchanged();

    await forgetCaught();
    await setUpModel(
      panel,
      await fakeModel(
        'gemini',
        script(call('sync_status'), call('peek_ticket', { id: 1 }), 'Done.'),
      ),
    );
    await sendPrompt(panel, 'Look');
    await action(panel, 'request.block').click();
    await expectSaid(panel, 'Done.', { timeout: 60_000 });
    await expectUnchanged();

    await openView(panel, 'Tools');
    await selectTool(panel, 'create_ticket');
    await action(panel, 'tool.hold-writes').check();
    await runTool(panel, 'create_ticket', { '/title': 'No coffee' });
    await action(panel, 'request.block').waitFor();
    await browser.closePanel(panel);
    await expectUnchanged();
  },
);

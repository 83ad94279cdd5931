import { expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { recordOf } from '../fakes/records.ts';
import { callAsAnotherAgent, detailsOf, exportedLog, importLog, logRows } from './support/log.ts';
import { expectGoodLooks } from './support/looks.ts';
import { fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, expectOutcome, openView, runTool, selectTool, toolRow } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const PAY = toolsHtml(`
  name: 'pay',
  inputSchema: { type: 'object', properties: { idempotencyKey: { type: 'string' }, dryRun: { type: 'boolean' } } },
  execute: (args) => args.dryRun ? 'It would cost 5' : new Promise((resolve) => {
    (window.keys ??= []).push(args.idempotencyKey);
    window.finish = resolve;
  })`);

const expectRows = (panel, ...patterns) =>
  expect
    .poll(async () => (await logRows(panel).allInnerTexts()).map((row) => row.replace(/\s+/g, ' ')))
    .toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));

test('a call that runs when the panel closes may have acted, and a replay keeps its key', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(PAY);
  await runTool(panel, 'pay');
  await openView(panel, 'Log');
  await expectRows(panel, /^pay running/);
  await detailsOf(panel).getByText('Running…').waitFor();
  expect(await action(panel, 'log.replay').isDisabled()).toBe(true);
  await expectGoodLooks(panel);
  await browser.closePanel(panel);

  const next = await browser.openPanel(page);
  await openView(next, 'Log');
  await expectRows(next, /^pay cancelled .* may have acted$/);
  await detailsOf(next).getByText('The panel closed while this call was running').waitFor();
  await detailsOf(next).getByText('Check the page before you replay it').waitFor();
  await expectGoodLooks(next);
  await action(next, 'log.replay').click();
  await page.waitForFunction('window.keys.length === 2');
  const [first, second] = await page.evaluate('window.finish("Paid"), window.keys');
  expect([second, first.length]).toEqual([first, 36]);
  await expectRows(next, /^pay ok .* replay/, /may have acted$/);
});

test('a call that waits for approval when the panel closes was never sent', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(PAY);
  const fake = await fakeModel('gemini', script(call('pay'), call('pay'), 'Done'));
  await setUpModel(panel, fake);
  await sendPrompt(panel, 'Pay twice');
  await openView(panel, 'Log');
  await expectRows(panel, /^pay waiting/);
  await openView(panel, 'Prompt');
  await action(panel, 'call.approve').click();
  await page.waitForFunction('window.finish');
  await openView(panel, 'Log');
  await expectRows(panel, /^pay running/);
  await page.evaluate('window.finish("Paid")');
  await expectRows(panel, /^pay waiting/, /^pay ok/);
  await browser.closePanel(panel);

  const next = await browser.openPanel(page);
  await openView(next, 'Log');
  await expectRows(next, /^pay cancelled .* never sent$/, /^pay ok/);
  expect(await exportedLog(next)).toMatchObject([{ sent: true }, { sent: false }]);
  expect(await page.evaluate('window.keys.length')).toBe(1);
});

test('another window shows a call as running until its panel closes', async ({
  inspect,
  browser,
  site,
}) => {
  const { panel } = await inspect(PAY);
  await runTool(panel, 'pay');
  const opened = browser.context.waitForEvent('page');
  await panel.evaluate((url) => chrome.windows.create({ url }), site.route('/other', 'Other'));
  const page = await opened;
  await page.waitForURL(/other/);
  const second = await browser.openPanel(page);
  await openView(second, 'Log');
  await expectRows(second, /^pay running/);
  await browser.closePanel(panel);
  await expectRows(second, /may have acted$/);
  await detailsOf(second).getByText('The panel closed while this call was running').waitFor();
});

test('a preview is marked as a dry run', async ({ inspect }) => {
  const { panel } = await inspect(PAY);
  await selectTool(panel, 'pay');
  await action(panel, 'tool.preview').click();
  await expectOutcome(panel, 'ok');
  await openView(panel, 'Log');
  await expectRows(panel, /^pay dry run ok/);
  expect(await exportedLog(panel)).toMatchObject([{ dryRun: true }]);
  await expectGoodLooks(panel);
});

test("other agents' calls are logged in tabs that have not been in front", async ({
  browser,
  site,
}) => {
  await browser.trust(site.origin);
  const earlier = await browser.openTab(site.page(toolsHtml(`name: 'earlier'`)));
  const panel = await browser.openPanel(await browser.openTab(site.page('In front')));
  await openView(panel, 'Log');
  const opened = browser.context.waitForEvent('page');
  const url = site.page(toolsHtml(`name: 'later'`));
  await panel.evaluate((address) => chrome.tabs.create({ url: address, active: false }), url);
  const later = await opened;
  await later.waitForURL(url);

  for (const [name, page] of Object.entries({ earlier, later })) {
    // Nothing shows when the panel has connected to a tab in the background.
    await expect
      .poll(async () => {
        await callAsAnotherAgent(page, {});
        return logRows(panel).filter({ hasText: name }).count();
      })
      .toBeGreaterThan(0);
  }
});

test('the log names the frame, and a replay goes to it or asks', async ({ inspect, site }) => {
  const widget = site.page(toolsHtml(`name: 'shared', execute: () => 'In ' + window.name`));
  const { page, panel } = await inspect(
    `<iframe name="first" src="${widget}"></iframe><iframe name="second" src="${widget}"></iframe>`,
  );
  await expect.poll(() => toolRow(panel, 'shared').count()).toBe(2);
  await page.frame('second').evaluate(async () => {
    const tools = await document.modelContext.getTools();
    const own = tools.find((tool) => (tool.window ?? tool.source) === window);
    await document.modelContext.executeTool(own, {});
  });
  await page.reload();
  await expect.poll(() => toolRow(panel, 'shared').count()).toBe(2);
  await openView(panel, 'Log');
  await detailsOf(panel).getByText(`frame 2, ${widget}`).waitFor();
  await action(panel, 'log.replay').click();
  await expectRows(panel, /ok .* replay/, /other agent/);
  expect((await exportedLog(panel)).map(({ result }) => result)).toEqual([
    'In second',
    'In second',
  ]);

  const frame = { url: widget, position: '3' };
  await importLog(panel, [recordOf({ tool: 'shared', origin: site.origin, frame })]);
  await logRows(panel).nth(2).click();
  const choice = detailsOf(panel).getByLabel('Replay it in');
  await choice.waitFor();
  expect(await action(panel, 'log.replay').isDisabled()).toBe(true);
  await expectGoodLooks(panel);
  await choice.selectOption({ label: `frame 1, ${widget}` });
  await action(panel, 'log.replay').click();
  await detailsOf(panel).getByText('In first').waitFor();
});

test('Replay says that an effect is unknown, and asks if it was logged as irreversible', async ({
  browser,
  site,
}) => {
  const tool = `name: 'wipe', sideEffect: 'irreversible', execute: () => (window.wiped = true)`;
  const page = await browser.openTab(site.page(toolsHtml(tool)));
  await browser.preapprove(`${site.origin}/*`);
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await toolRow(panel, 'wipe').waitFor();
  await openView(panel, 'Log');
  const earlier = { tool: 'wipe', origin: site.origin, effect: 'write', partial: true };
  await importLog(panel, [recordOf(earlier)]);
  await detailsOf(panel).locator('dl').getByText('unknown').waitFor();
  await detailsOf(panel).getByText('a replay may not be undoable').waitFor();

  await importLog(panel, [recordOf({ ...earlier, effect: 'irreversible' })]);
  await expectRows(panel, /^wipe/, /^wipe/);
  await logRows(panel).first().click();
  await detailsOf(panel).locator('dl').getByText('irreversible').waitFor();
  await action(panel, 'log.replay').click();
  await panel.getByRole('dialog').getByText('This cannot be undone').waitFor();
  expect(await page.evaluate('window.wiped')).toBeUndefined();
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startBoard } from './support/board-app.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { button, expectCases, openEvals, savedText } from './support/evals.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, downloaded, expectOutcome, openView } from './support/panel.ts';
import { test } from './support/test.ts';

const openReport = (view, name, text) =>
  view
    .getByRole('group', { name: 'Report' })
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });

async function onBoard(inspect) {
  const board = await startBoard();
  const { page, panel } = await inspect(`${board.origin}/enter?admin`);
  await page.goto(board.origin);
  return { ...board, page, panel };
}

test('a check is exported, opened again, and repeated on the page in front', async ({
  inspect,
}) => {
  const { state, origin, page, panel } = await onBoard(inspect);
  state.crash = true;
  await page.reload();
  const view = await openView(panel, 'Check');
  await action(panel, 'check.run').click();
  await panel.locator('.check-summary').waitFor();
  await expectGoodLooks(panel);
  const json = await downloaded(panel, 'report.export-json');
  expect(JSON.parse(json)).toMatchObject({
    version: 1,
    verdict: 'fail',
    findings: [{ rule: 'throws', repeat: expect.stringContaining('count_notes') }],
  });
  expect(await downloaded(panel, 'report.export-html')).toMatch(
    /^<!doctype html>.*"rule":"throws"/s,
  );

  await openReport(view, 'tools.json', '[]');
  await panel.getByText('tools.json is not a report that can be opened').waitFor();
  await page.goto(`${origin}/about`);
  await openReport(view, 'report.json', json);
  await view.getByText('The page in front has no tool count_notes.').waitFor();
  await expectGoodLooks(panel);
  await button(view, 'Go to its page').click();
  await action(panel, 'report.open-in-form').click();
  await action(panel, 'tool.run').click();
  await expectOutcome(panel, 'threw');
});

test('the output of call --json opens with its writes held, and an audit is exported', async ({
  inspect,
}) => {
  const { state, origin, setup, panel } = await onBoard(inspect);
  const cwd = tempFolder({ 'admin.mjs': setup('admin') });
  const call = await runCli(
    ['call', origin, 'add_note', '{"text":"Milk"}', '--rehearse', '--json', '--setup', 'admin.mjs'],
    { cwd },
  );
  const view = await openView(panel, 'Audit');
  expect(await downloaded(panel, 'report.export-md')).toMatch(
    /^# Toolscope lint: passed\n\n.* in 2 tools/,
  );
  await openReport(view, 'call.json', call.stdout);
  await action(panel, 'report.open-in-form').click();
  await expect.poll(() => panel.locator('[name="/text"]').inputValue()).toBe('Milk');
  expect(await panel.getByLabel('Hold writes').isChecked()).toBe(true);
  expect(state.added).toEqual([]);
});

test('the panel maps the app, and saves what init would', async ({ inspect, browser }) => {
  const { state, origin, setup, page, panel } = await onBoard(inspect);
  const view = await openView(panel, 'Audit');
  await action(panel, 'map.open').click();
  await action(panel, 'map.run').click();
  await action(panel, 'map.stop').click();
  await view.getByText('The map was stopped.').waitFor();
  await action(panel, 'map.run').click();
  await view.getByText('3 tools on 2 routes').waitFor({ timeout: 60_000 });
  await expectGoodLooks(panel);
  const cwd = tempFolder({ 'admin.mjs': setup('admin') });
  await runCli(['init', origin, '--setup', 'admin.mjs'], { cwd });
  const written = (name) => JSON.parse(readFileSync(join(cwd, `toolscope.${name}.json`), 'utf8'));
  expect(JSON.parse(await downloaded(panel, 'map.save-contract'))).toEqual(written('contract'));
  expect(JSON.parse(await downloaded(panel, 'map.save-config'))).toEqual({
    ...written('config'),
    setup: undefined,
  });
  expect(state.added).toEqual([]);
  expect(browser.context.pages().filter((each) => each.url().startsWith(origin))).toEqual([page]);
});

test("an assertion is written in the editor, and judged in the run's tab", async ({ inspect }) => {
  const { panel } = await onBoard(inspect);
  const view = await openEvals(panel, [
    {
      name: 'count',
      messages: [{ role: 'user', type: 'message', content: 'How many?' }],
      expectedCall: [{ functionName: 'count_notes' }],
    },
  ]);
  await view.getByRole('button', { name: 'Assertion' }).click();
  await view.getByLabel('Selector').fill('li');
  await view.getByLabel('What is asserted').selectOption('has text');
  await view.getByLabel('Value of the text').fill('Last');
  await expectGoodLooks(panel);
  expect(JSON.parse(await savedText(panel))[0].assertions).toEqual([
    { type: 'dom', selector: 'li', expect: { text: { $contains: 'Last' } } },
  ]);
  await action(panel, 'evals.run').click();
  await expectCases(panel, ['count: failed']);
  await view.getByText(/li, text: expected .*got "First"/).waitFor();
});

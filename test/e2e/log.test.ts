import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { OUTCOMES } from '../../src/core/calls/record.ts';
import { recordOf } from '../fakes/records.ts';
import { startBrowser } from './support/browser.ts';
import { CLI, startCli, tempFolder } from './support/cli.ts';
import {
  callAsAnotherAgent,
  detailsOf,
  exportedLog,
  importLog,
  logRows,
  storedText,
} from './support/log.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, openView, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const ECHO = toolsHtml(`
  name: 'echo',
  scope: 'notes:write',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } } },
  execute: (args) => ((window.calls ??= []).push(args), args)`);

const expectCount = (panel, text) => panel.getByText(text, { exact: true }).waitFor();

async function echo(panel, text) {
  await runTool(panel, 'echo', { '/text': text });
  await expectOutcome(panel, 'ok');
}

/** Presses a copy button, and reads the clipboard by pasting it. */
async function copied(panel, name) {
  await panel.getByRole('button', { name }).click();
  await panel.getByText('Copied').first().waitFor({ state: 'attached' });
  await panel.evaluate(() => {
    addEventListener('paste', (event) => {
      event.preventDefault();
      window.pasted = event.clipboardData.getData('text/plain');
    });
  });
  await panel.getByRole('searchbox', { name: 'Filter calls' }).press('ControlOrMeta+v');
  await panel.getByText('Copied').waitFor({ state: 'detached' });
  return panel.evaluate(() => window.pasted);
}

test("our calls and other agents' are logged, filtered and cleared", async ({ inspect, site }) => {
  const { page, panel } = await inspect(ECHO);
  const view = await openView(panel, 'Log');
  await view.getByText('No calls yet').waitFor();
  await expectGoodLooks(panel);
  await callAsAnotherAgent(page, { text: 'theirs' });
  await openView(panel, 'Tools');
  await echo(panel, 'ours');

  await openView(panel, 'Log');
  await expect
    .poll(() => logRows(panel).allInnerTexts())
    .toEqual([expect.stringMatching(/you .*ours/), expect.stringMatching(/other agent .*theirs/)]);
  await expect.poll(() => detailsOf(panel).innerText()).toContain('text: "ours"');
  const facts = await detailsOf(panel).locator('dl').innerText();
  for (const fact of [site.origin, 'notes:write', 'write']) expect(facts).toContain(fact);
  expect(facts).toMatch(/Schema hash\s+[\da-f]{8}/);
  await expectGoodLooks(panel);

  await view.getByRole('listbox').press('ArrowDown');
  await expect.poll(() => detailsOf(panel).innerText()).toContain('text: "theirs"');
  await view.getByLabel('Caller').selectOption('user');
  await expectCount(view, '1 of 2');
  await view.getByLabel('Filter calls').fill('theirs');
  await view.getByRole('button', { name: 'Show all calls' }).click();
  await action(panel, 'log.clear').click();
  await action(panel, 'dialog.confirm').click();
  await view.getByText('No calls yet').waitFor();
});

test('a replay asks first and keeps its key, and an edit gets a fresh one', async ({
  inspect,
  playground,
}) => {
  const { page, panel } = await inspect(playground + '/cart/');
  await runTool(panel, 'cart.applyDiscount', { '/code': 'SAVE10' });
  await action(panel, 'dialog.confirm').click();
  await expectOutcome(panel, 'ok');

  await openView(panel, 'Log');
  await action(panel, 'log.replay').click();
  await action(panel, 'dialog.cancel').click();
  await action(panel, 'log.replay').click();
  await expectGoodLooks(panel);
  await action(panel, 'dialog.confirm').click();
  await detailsOf(panel).locator('.badge', { hasText: 'replayed' }).waitFor();
  const [first, second, ...more] = await exportedLog(panel);
  expect([first.caller, second.caller, more]).toEqual(['user', 'replay', []]);
  expect(second.args).toEqual(first.args);

  await action(panel, 'log.edit').click();
  const key = panel.locator('[name="/idempotencyKey"]');
  await expect.poll(() => panel.locator('[name="/code"]:visible').inputValue()).toBe('SAVE10');
  expect(await key.inputValue()).toHaveLength(36);
  expect(await key.inputValue()).not.toBe(first.args.idempotencyKey);

  await openView(panel, 'Log');
  await page.goto(playground);
  await detailsOf(panel).getByText('To replay it, show a page of').waitFor();
  expect(await action(panel, 'log.replay').isDisabled()).toBe(true);
});

test('a password is stored nowhere, and a replay asks for it', async ({ inspect }) => {
  const { page, panel } = await inspect(`
    <form toolname="signIn" tooldescription="Signs in" toolautosubmit onsubmit="
        event.preventDefault();
        (window.words ??= []).push(this.word.value);
        event.respondWith(Promise.resolve('Signed in with ' + this.word.value))">
      <input name="user"><input name="word" type="password">
    </form>`);
  await runTool(panel, 'signIn', { '/user': 'ann', '/word': 'hunter2' });
  await expectOutcome(panel, 'ok');
  const view = await openView(panel, 'Log');
  await action(panel, 'log.replay').click();
  await panel.getByRole('dialog').getByLabel('/word').fill('hunter3');
  await expectGoodLooks(panel);
  await panel.keyboard.press('Enter');
  await expectCount(view, '2 calls');
  expect(await page.evaluate(() => window.words)).toEqual(['hunter2', 'hunter3']);

  await detailsOf(panel).getByText('Signed in with').waitFor();
  await expect.poll(() => logRows(panel).first().innerText()).toMatch(/ok[^]*replay/);
  const stored = await storedText(panel);
  expect(stored).toContain('Signed in with');
  expect(stored).not.toContain('hunter');
});

test('what is copied runs, in the page and in a shell', async ({ inspect }) => {
  const text = `it's "$HOME" \`id\` \\ é`;
  const { page, panel } = await inspect(ECHO);
  await echo(panel, text);
  await openView(panel, 'Log');

  const command = await copied(panel, 'Copy as a CLI command');
  const script = `toolscope() { "$0" "${CLI}" "$@" --json; }; ${command}`;
  const { stdout } = await startCli([script, process.execPath], { command: ['sh', '-c'] }).done;
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'ok', result: { text } });

  await page.evaluate(`(async () => { ${await copied(panel, 'Copy as JavaScript')} })()`);
  expect(await page.evaluate(() => window.calls)).toEqual([{ text }, { text }]);
});

test('an export imports again, and a bad line is named', async ({ inspect }) => {
  const { panel } = await inspect(ECHO);
  const view = await openView(panel, 'Log');
  const sample = readFileSync(new URL('../formats/log-v1.jsonl', import.meta.url), 'utf8');
  await importLog(panel, `${sample}{"version":1,`);
  await view.getByText('Imported 3 calls from calls.jsonl. 1 line was left out').waitFor();
  await view.getByText(/^Line 4: invalid JSON/).waitFor();
  const exported = await exportedLog(panel);
  expect(exported).toEqual(
    sample
      .trim()
      .split('\n')
      .map((line, index) => ({ ...JSON.parse(line), version: 2, sent: index < 2 })),
  );

  await importLog(panel, exported);
  await view.getByText('The log had 3 calls of it already').waitFor();
  await importLog(panel, 'name,age');
  await view.getByRole('alert').getByText('calls.jsonl is not a call log').waitFor();

  await view.getByRole('listbox').press('End');
  await view.getByRole('listbox').press('Space');
  await expectGoodLooks(panel);
  await action(panel, 'log.save-as-eval').click();
  const evals = panel.getByRole('tabpanel', { name: 'Evals' });
  await evals.getByText('cart.applyDiscount').first().waitFor();
});

test('all eight outcomes look different', async ({ inspect }) => {
  const { panel } = await inspect(ECHO);
  await openView(panel, 'Log');
  await importLog(
    panel,
    OUTCOMES.map((outcome) => recordOf({ outcome })),
  );
  await expectCount(panel, '8 calls');
  const looks = await logRows(panel)
    .locator('.badge')
    .evaluateAll((badges) =>
      badges.map((badge) => [
        badge.textContent,
        badge.firstChild.innerHTML,
        getComputedStyle(badge).backgroundColor,
      ]),
    );
  for (const part of [0, 1, 2]) expect(new Set(looks.map((look) => look[part])).size).toBe(8);
  await expectGoodLooks(panel);
});

test('a full log drops its oldest, says so, and holds still under the reader', async ({
  inspect,
}) => {
  const { page, panel } = await inspect(ECHO);
  const view = await openView(panel, 'Log');
  await importLog(
    panel,
    Array.from({ length: 10_000 }, (_, index) => recordOf({ tool: `tool${index}` })),
  );
  await view.getByText('Imported 10,000 calls').waitFor({ timeout: 90_000 });
  expect(await logRows(panel).count()).toBeLessThan(40);

  await view.getByRole('listbox').evaluate((list) => (list.scrollTop = 4000));
  const row = view.locator('[data-call="tool9897"]');
  await row.click();
  const distance = async () =>
    (await row.boundingBox()).y - (await view.getByRole('listbox').boundingBox()).y;
  const before = await distance();
  await callAsAnotherAgent(page, {});
  await view.getByText('The oldest 1 call was removed').waitFor();
  await expectCount(view, '10,000 calls');
  expect(await distance()).toBe(before);

  await view.getByRole('listbox').press('End');
  await detailsOf(panel).getByText('tool1', { exact: true }).waitFor();

  await importLog(
    panel,
    [1, 2, 3, 4, 5].map((startedAt) => recordOf({ startedAt })),
  );
  await view.getByText(/Imported 0 calls .* 5 older calls were not imported/).waitFor();
  await importLog(panel, [recordOf()]);
  await view.getByText(/Imported 1 call .* 1 older call was removed to make room/).waitFor();
});

test('when storage fails, calls work and the panel says that they are not saved', async ({
  inspect,
}) => {
  const { panel } = await inspect(ECHO);
  await panel.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('The disk is full.', 'QuotaExceededError');
    };
  });
  await echo(panel, 'kept');
  await panel.getByText('not being saved: The disk is full.').waitFor();
  const view = await openView(panel, 'Log');
  await view.getByText('not being saved').waitFor();
  expect(await exportedLog(panel)).toMatchObject([{ args: { text: 'kept' } }]);
});

test('the log survives a browser restart', async ({ site }) => {
  const profile = tempFolder();
  const inPanel = async (work) => {
    const browser = await startBrowser({ profile });
    try {
      await browser.trust(site.origin);
      await work(await browser.openPanel(await browser.openTab(site.page(ECHO))));
    } finally {
      await browser.close();
    }
  };
  await inPanel(async (panel) => {
    await echo(panel, 'before');
    await expectCount(await openView(panel, 'Log'), '1 call');
  });
  await inPanel(async (panel) => {
    await openView(panel, 'Log');
    await detailsOf(panel).getByText('"before"').first().waitFor();
  });
});

import { expect } from 'vitest';
import { ask, caseOf, expects } from '../unit/evals/support.ts';
import { button, caseRows, expectCases, openEvals, savedText } from './support/evals.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, openView } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const SHOP = toolsHtml(
  `name: 'size', inputSchema: { type: 'object', required: ['to'], properties: { n: { type: 'integer' }, to: { enum: ['Small', 'Large'] } } }`,
);

const focused = (panel) =>
  panel.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const expectFocus = (panel, name) => expect.poll(() => focused(panel)).toBe(name);

test('a case is written from nothing, with the page’s own tools suggested', async ({ inspect }) => {
  const { panel } = await inspect(SHOP);
  const view = await openView(panel, 'Evals');
  await view.getByText('No cases yet').waitFor();
  await expectGoodLooks(panel);

  await action(panel, 'evals.add').press('Enter');
  await expectFocus(panel, 'Text');
  await panel.keyboard.type('Two small ones');
  await button(view, 'Add Call').press('Enter');
  await expectFocus(panel, 'Tool');
  await panel.keyboard.type('size');
  await button(view, 'Add Argument').press('Enter');
  await expectFocus(panel, 'Value of to');
  await button(view, 'Add Argument').press('Enter');
  await expectFocus(panel, 'Value of n');
  await view.getByLabel('How to compare n').selectOption('is at least');
  await view.getByLabel('Value of n').clear();
  await panel.keyboard.type('-2.50');
  await view.getByLabel('Optional').check();
  await expectGoodLooks(panel);

  await expectCases(panel, ['Two small ones']);
  expect(JSON.parse(await savedText(panel))).toEqual([
    {
      messages: [ask('Two small ones')],
      expectedCall: [expects('size', { to: 'Small', n: { $gte: -2.5 } }, { optional: true })],
    },
  ]);
});

test('an edit outlives the panel, and a save loses nothing else', async ({ inspect, browser }) => {
  const fileWith = (name) =>
    `// Ours\r\n[{"name": "${name}", "messages": [], "ticket": 9007199254740993, "__proto__": {"2": 1.0, "1": 2}},]`;
  const { page, panel } = await inspect(SHOP);
  await (await openEvals(panel, fileWith('Old'))).getByLabel('Name').fill('New');
  await expect
    .poll(() => browser.evaluate(`chrome.storage.local.get('evals').then(JSON.stringify)`))
    .toContain('New');
  await browser.closePanel(panel);

  const reopened = await browser.openPanel(page);
  await (await openView(reopened, 'Evals')).getByLabel('Not saved').waitFor();
  expect(await savedText(reopened)).toBe(fileWith('New'));
});

test('text that the file cannot take is kept, says why, and holds a save back', async ({
  inspect,
}) => {
  const { panel } = await inspect(SHOP);
  const view = await openEvals(panel, [
    { messages: [], expectedCall: [expects('size', { to: { $pattern: 'a' }, n: 1 })] },
  ]);
  await view.getByLabel('Value of to').fill('(a');
  await view.getByText('is not a valid JavaScript regular expression').waitFor();
  await action(panel, 'evals.save').click();
  await expectFocus(panel, 'Value of to');
  await expectGoodLooks(panel);
  await view.getByLabel('Value of to').fill('(a)');

  await view.getByLabel('Value of n').clear();
  await panel.keyboard.type('{"$gt": 1} ');
  expect(await view.getByLabel('Value of n').inputValue()).toBe('{"$gt": 1} ');
  expect(JSON.parse(await savedText(panel))[0].expectedCall[0].arguments).toEqual({
    to: { $pattern: '(a)' },
    n: { $gt: 1 },
  });
});

test('a call is moved through a group by keyboard, and Undo brings back what was deleted', async ({
  inspect,
}) => {
  const { panel } = await inspect(SHOP);
  const [a, b] = [expects('a'), expects('b')];
  const view = await openEvals(panel, [{ messages: [], expectedCall: [a, { unordered: [b] }] }]);
  const saved = async () => JSON.parse(await savedText(panel))[0].expectedCall;
  await button(view, 'Move the call down').first().focus();
  for (const place of ['0/unordered/0', '0/unordered/1', '1']) {
    await panel.keyboard.press('Enter');
    await view.locator(`[name="/0/expectedCall/${place}/down"]:focus`).waitFor();
  }
  await expectGoodLooks(panel);

  await button(view, 'Delete the case').click();
  await view.getByText('No cases yet').waitFor();
  await button(view, 'Undo').click();
  expect(await saved()).toEqual([{ unordered: [b] }, a]);
});

test('a malformed case is named, and fixed in its JSON; a broken file replaces nothing', async ({
  inspect,
}) => {
  const { panel } = await inspect(SHOP);
  const view = await openEvals(panel, [{ name: 'Fine', messages: [] }, { name: 'Odd' }]);
  await expectCases(panel, ['Fine', 'Odd: malformed']);
  await action(panel, 'evals.run').click();
  await view.getByText('Fix “Odd” first: messages is missing').waitFor();
  await caseRows(panel).last().click();
  await expectGoodLooks(panel);
  await view.getByLabel('The case as JSON').fill('{"name": "Even", "messages": []}');
  await expectFocus(panel, 'The case as JSON');

  await openEvals(panel, '[{"name" 1}]');
  await view.getByText('shop.json: Invalid JSON at line 1, column 10').waitFor();
  await openEvals(panel, []);
  await action(panel, 'dialog.cancel').click();
  await expectCases(panel, ['Fine', 'Even']);
});

test('JSON with a syntax error stays with its case through clicks, moves and a closed panel', async ({
  inspect,
  browser,
}) => {
  const { page, panel } = await inspect(SHOP);
  const view = await openEvals(panel, [caseOf('One'), caseOf('Two')]);
  const broken = '{"name": "Half typed", "messages": [';
  await button(view, 'JSON').click();
  await view.getByLabel('The case as JSON').fill(broken);
  await caseRows(panel).last().click();
  await button(view, 'Move the case up').click();
  await expectCases(panel, ['Two', 'One: has an error']);
  await button(view, 'Runs').click();
  await action(panel, 'evals.save').click();
  await expectFocus(panel, 'The case as JSON');
  await expectGoodLooks(panel);
  await browser.closePanel(panel);

  const reopened = await browser.openPanel(page);
  const again = await openView(reopened, 'Evals');
  await caseRows(reopened).last().click();
  expect(await again.getByLabel('The case as JSON').inputValue()).toBe(broken);
  await button(again, 'Revert').click();
  await expectCases(reopened, ['Two', 'One']);
});

test('a matcher’s value comes back with its kind, and a new result matcher accepts JSON', async ({
  inspect,
}) => {
  const { panel } = await inspect(SHOP);
  const view = await openEvals(panel, [caseOf('One', expects('size', { to: 'a.b' }))]);
  const [kind, value] = [view.getByLabel('How to compare to'), view.getByLabel('Value of to')];
  const valueAs = async (name) => (await kind.selectOption(name), value.inputValue());
  await kind.selectOption('is above');
  await kind.selectOption('is anything');
  expect(await valueAs('matches')).toBe('a\\.b');
  await value.fill('(half');
  expect(await valueAs('is text')).toBe('a.b');
  expect(await valueAs('matches')).toBe('(half');
  await kind.selectOption('is text');

  await button(view, 'Add Result').click();
  await expectFocus(panel, 'How to compare the result');
  expect(JSON.parse(await savedText(panel))[0].expectedCall).toEqual([
    expects('size', { to: 'a.b' }, { result: { $any: true } }),
  ]);
});

test('a double click deletes one case', async ({ inspect }) => {
  const { panel } = await inspect(SHOP);
  const view = await openEvals(
    panel,
    ['A', 'B', 'C'].map((name) => caseOf(name)),
  );
  await button(view, 'Delete the case').dblclick();
  await expectCases(panel, ['B', 'C']);
});

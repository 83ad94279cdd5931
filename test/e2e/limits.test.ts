import { expect } from 'vitest';
import { expectOutcome, expectTools, runTool, selectTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const MB = 1024 * 1024;

const MANY = `<script>
  const offer = (count) => void (window.__agentTools = Array.from({ length: count }, (_, index) =>
    ({ name: 'tool' + index, description: 'd', execute: String })));
</script>`;

test('10,000 tools in a tab, which a flooding frame cannot take from another', async ({
  inspect,
  site,
}) => {
  const { page, panel } = await inspect(
    `${MANY}<iframe src="${site.page(toolsHtml(`name: 'modest'`))}"></iframe>`,
  );
  const notice = panel.getByText('Past the limit of 10,000 tools');
  await page.evaluate('offer(9999)');
  await panel.getByText('10,000 tools', { exact: true }).waitFor();
  expect(await notice.count()).toBe(0);

  await page.evaluate('offer(30000)');
  await notice.getByText('20,001 tools left out').waitFor();
  await panel.getByLabel('Filter tools').fill('modest');
  await expectTools(panel, ['modest']);
  await panel.getByLabel('Filter tools').fill('');

  await page.evaluate('offer(2)');
  await expectTools(panel, ['tool0', 'tool1', 'modest']);
  expect(await notice.count()).toBe(0);
});

test('a descriptor of 1 MB, nested 64 deep', async ({ inspect }) => {
  const sized = (size) => `inputSchema: { type: 'object', description: 'x'.repeat(${size}) }`;
  const nested = (depth) =>
    `inputSchema: Array.from({ length: ${depth - 1} }).reduce((not) => ({ not }), {})`;
  const { panel } = await inspect(
    toolsHtml(
      `name: 'large', ${sized(MB - 200)}`,
      `name: 'tooLarge', sideEffect: 'irreversible', ${sized(20 * MB)}`,
      `name: 'deep', ${nested(64)}`,
      `name: 'tooDeep', ${nested(900)}`,
    ),
  );
  const problem = panel.getByText('was left out');
  for (const name of ['large', 'deep']) {
    await selectTool(panel, name);
    expect(await problem.count()).toBe(0);
  }
  await selectTool(panel, 'tooLarge');
  expect(await problem.innerText()).toContain('inputSchema is past the descriptor limit of 1 MB');
  expect(await panel.locator('.tool-header').innerText()).toContain('irreversible');
  await selectTool(panel, 'tooDeep');
  expect(await problem.innerText()).toContain('limit of 64 levels');
});

test('a result of 32 MB', async ({ inspect }) => {
  // Three bytes each, so more than one message of a port can hold.
  const { panel } = await inspect(
    toolsHtml(
      `name: 'under', execute: () => '€'.repeat(${32 * MB})`,
      `name: 'over', execute: () => 'x'.repeat(${80 * MB})`,
    ),
  );
  await runTool(panel, 'under');
  expect(await expectOutcome(panel, 'ok')).not.toContain('past the limit');
  await runTool(panel, 'over');
  expect(await expectOutcome(panel, 'ok')).toContain(
    'past the limit of 32 MB: its last 50,331,648 characters',
  );
});

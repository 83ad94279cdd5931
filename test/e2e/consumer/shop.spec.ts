import { open, type CallRecord } from 'toolscope';
import { expect, test } from 'toolscope/playwright';

test.beforeEach(async ({ page }) => {
  await page.goto('/shop');
});

test('waits for a tool that a click brings, and calls it', async ({ page, tools }) => {
  await expect(tools).not.toHaveTool('checkout');
  await page.getByRole('button').click();
  await expect(tools).toHaveTool('checkout');
  const record: CallRecord = await tools.call('checkout');
  expect(record).toMatchObject({ outcome: 'ok', result: 'checkout' });
  await expect(tools).toPassLint();
  await expect(tools).toPassCheck({ yes: true });
});

test('keeps its contract', async ({ tools }) => {
  await expect(tools).toMatchContract();
});

test('fails: a tool that is misspelt', async ({ tools }) => {
  await expect(tools).toHaveTool('serch', { timeout: 200 });
});

test('fails: the strict rules', async ({ tools }) => {
  await expect(tools).toPassLint({ preset: 'strict' });
});

test('fails: a check with gaps', async ({ tools }) => {
  await expect(tools).toPassCheck({ failOnGaps: true, exclude: ['search'] });
});

test('opens a file with the library', async () => {
  const session = await open('tools.json');
  await expect(session).toHaveTool('listed');
  // @ts-expect-error There is no such preset.
  await expect(session.lint({ preset: 'loose' })).rejects.toThrow();
  await session.close();
});

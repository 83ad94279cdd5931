import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { startOpen } from './support/open.ts';
import { action, expectOutcome, expectTools, openView, runTool } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

test.beforeEach(({ skip }) =>
  skip(process.platform !== 'linux', 'it stands in for a display on Linux'),
);

test('without a display, says how to load the extension by hand', async () => {
  const { status, stderr } = await runCli(['open'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
  expect(status).toBe(2);
  expect(stderr).toMatch(/no display[^]*enable-webmcp-testing[^]*Load unpacked[^]*dist\/extension/);
});

test('opens the playground trusted, and keeps sites and settings for the next launch', async ({
  site,
  otherSite,
}) => {
  const home = tempFolder();
  const named = site.page(toolsHtml(`name: 'named'`));
  const first = await startOpen([named], { home });
  await expectTools(first.panel, ['named']);
  await openView(first.panel, 'Settings');
  await first.panel.getByLabel('Time limit of a call').fill('42');
  await expect
    .poll(() =>
      first.panel.evaluate(async () => (await chrome.storage.local.get('settings')).settings),
    )
    .toContain('42000');
  expect(await first.stop()).toBe(130);

  const second = await startOpen([], { home });
  await runTool(second.panel, 'addTodoItem', { '/text': '  milk ' });
  await expectOutcome(second.panel, 'ok');
  expect(await second.page.locator('#todos').innerText()).toContain('milk');
  const playground = new URL(second.page.url()).origin;
  await second.page.goto(named);
  await expectTools(second.panel, ['named']);
  await openView(second.panel, 'Settings');
  expect(await second.panel.getByLabel('Time limit of a call').inputValue()).toBe('42');
  await second.panel.getByLabel(`Revoke ${site.origin}`).click();
  await expect.poll(() => action(second.panel, 'site.revoke').count()).toBe(1);

  const busy = await runCli(['open'], { env: second.env });
  expect(busy).toMatchObject({ status: 2, stderr: expect.stringContaining('is in use') });
  await second.stop();

  const third = await startOpen([otherSite.page('<p>Another</p>')], { home });
  const trusted = (await openView(third.panel, 'Settings')).getByRole('list', {
    name: 'Trusted sites',
  });
  expect(await trusted.locator('code').allInnerTexts(), `not ${playground}`).toEqual([
    otherSite.origin,
  ]);
  await third.stop();
});

test('turns the sandbox off only as root, or when told to', async () => {
  const folder = tempFolder({
    chrome:
      '#!/bin/sh\n[ "$1" = --version ] && exec echo Chromium 156.0.1.2\necho "$@" > "$HOME/flags"\nexit 1\n',
    'user.cjs': 'process.getuid = () => 1000;',
  });
  chmodSync(join(folder, 'chrome'), 0o755);
  const env = {
    HOME: folder,
    DISPLAY: ':stand-in',
    CHROME_PATH: join(folder, 'chrome'),
    NODE_OPTIONS: `--require ${folder}/user.cjs`,
  };
  const flagsOf = async (...args) => {
    expect((await runCli(['open', ...args], { env })).stderr).toContain('did not start');
    return readFileSync(join(folder, 'flags'), 'utf8');
  };
  expect(await flagsOf()).not.toMatch(/--no-sandbox|--use-mock-keychain/);
  expect(await flagsOf('--no-sandbox')).toContain('--no-sandbox');
});

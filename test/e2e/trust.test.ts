import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { DIST } from './support/browser.ts';
import { expectGoodLooks } from './support/looks.ts';
import {
  action,
  expectOutcome,
  expectTools,
  openView,
  runTool,
  selectTool,
  toolRow,
} from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const PAGE = `${toolsHtml(`name: 'ping', execute: () => 'pong'`)}<form toolname="form" tooldescription="d"></form>`;

/** A wrapped function has lost its name in this text. */
const isUntouched = (page) =>
  page.evaluate(() => document.modelContext.registerTool.toString().includes('registerTool'));

const badgeOf = (panel) =>
  panel.evaluate(async () => {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    return chrome.action.getBadgeText({ tabId: tab.id });
  });

test('the manifest asks for no site, and shows nothing to any', () => {
  const manifest = JSON.parse(readFileSync(`${DIST}/extension/manifest.json`, 'utf8'));
  for (const key of ['content_scripts', 'host_permissions', 'web_accessible_resources']) {
    expect(manifest).not.toHaveProperty(key);
  }
  expect(manifest.permissions).not.toContain('activeTab');
});

test('only the permission for navigations warns at install', async ({ browser }) => {
  const manifest = readFileSync(`${DIST}/extension/manifest.json`, 'utf8');
  const asked = `chrome.management.getPermissionWarningsByManifest(${JSON.stringify(manifest)})`;
  expect(await browser.evaluate(asked)).toEqual(['Read your browsing history']);
});

test('runs nothing until one click, then lists and calls without a reload', async ({
  browser,
  site,
}) => {
  await browser.preapprove(`${site.origin}/*`);
  const page = await browser.openTab(site.page(PAGE));
  const panel = await browser.openPanel(page);
  await panel.getByText('This site is not trusted').waitFor();
  await expectGoodLooks(panel);
  expect(await isUntouched(page)).toBe(true);

  await action(panel, 'site.trust').click();
  await expectTools(panel, ['form', 'ping']);
  await runTool(panel, 'ping');
  expect(await expectOutcome(panel, 'ok')).toContain('pong');
  await expect.poll(() => badgeOf(panel)).toBe('2');

  await action(panel, 'page.reload').click();
  await panel.getByText('Reload this page once').waitFor({ state: 'detached' });
  await expectTools(panel, ['form', 'ping']);
});

test('until a page that was just trusted reloads, effects are unknown and every view offers the reload', async ({
  browser,
  site,
}) => {
  const wipe = `name: 'wipe', sideEffect: 'irreversible', execute: () => (window.wiped = true)`;
  const page = await browser.openTab(site.page(toolsHtml(wipe)));
  await browser.preapprove(`${site.origin}/*`);
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await expect.poll(() => toolRow(panel, 'wipe').innerText()).toContain('unknown');
  for (const view of ['Prompt', 'Log', 'Audit', 'Evals', 'Tools']) {
    await openView(panel, view);
    await panel.getByText('Reload this page once').waitFor();
  }

  await panel.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (window.copied = JSON.parse(text));
  });
  await panel.getByRole('button', { name: 'Copy tools as JSON' }).click();
  await expect
    .poll(() => panel.evaluate(() => window.copied?.gaps))
    .toEqual([{ message: expect.stringContaining('is reloaded') }]);

  await selectTool(panel, 'wipe');
  const warning = panel.getByRole('form', { name: 'Arguments' }).getByText('may be irreversible');
  await warning.waitFor();
  await expectGoodLooks(panel);

  await action(panel, 'page.reload').click();
  await expect.poll(() => toolRow(panel, 'wipe').innerText()).toContain('irreversible');
  expect(await panel.getByText('Reload this page once').count()).toBe(0);
  expect(await warning.count()).toBe(0);
  await action(panel, 'tool.run').click();
  await action(panel, 'dialog.cancel').click();
  await expectOutcome(panel, 'denied');
  expect(await page.evaluate(() => window.wiped)).toBeUndefined();
});

test("a revoked site's form and result do not stay under another site's list", async ({
  inspect,
  browser,
  site,
  otherSite,
}) => {
  await browser.trust(otherSite.origin);
  const { page, panel } = await inspect(PAGE);
  await runTool(panel, 'ping');
  await expectOutcome(panel, 'ok');
  await page.goto(otherSite.page(toolsHtml(`name: 'other'`)));
  await panel.getByText(`This tool, from ${site.origin}, is no longer on the page`).waitFor();

  await openView(panel, 'Settings');
  await panel.getByLabel(`Revoke ${site.origin}`).click();
  const tools = await openView(panel, 'Tools');
  await tools.getByText('Pick a tool').waitFor();
  expect(await tools.innerText()).not.toMatch(/ping|pong/);
});

test('trust is for one port, unless it is given for any', async ({
  inspect,
  browser,
  otherSite,
}) => {
  await browser.preapprove('http://127.0.0.1/*');
  const { page, panel } = await inspect(PAGE);
  await page.goto(otherSite.page(PAGE));
  await panel.getByText('This site is not trusted').waitFor();
  expect(await isUntouched(page)).toBe(true);

  await action(panel, 'site.trustAnyPort').click();
  await expectTools(panel, ['form', 'ping']);
  const settings = await openView(panel, 'Settings');
  const sites = settings.getByRole('list', { name: 'Trusted sites' }).locator('code');
  await expect.poll(() => sites.allInnerTexts()).toEqual(['http://127.0.0.1, on any port']);
  await action(panel, 'site.revoke').click();
  await expect
    .poll(() => panel.evaluate(async () => (await chrome.permissions.getAll()).origins))
    .toEqual([]);
});

test('a revoked site falls silent, and can be added again', async ({ inspect, browser, site }) => {
  const { page, panel } = await inspect(PAGE);
  await runTool(panel, 'ping');
  await expect.poll(() => badgeOf(panel)).toBe('2');
  await openView(panel, 'Settings');
  await action(panel, 'site.revoke').click();
  await expect.poll(() => badgeOf(panel)).toBe('');
  await openView(panel, 'Tools');
  await panel.getByText('This site is not trusted').waitFor();
  expect(await panel.getByText('ping').count()).toBe(0);

  const fresh = await browser.openTab(site.page(PAGE));
  expect(await isUntouched(fresh)).toBe(true);
  await browser.preapprove(`${site.origin}/*`);
  await page.bringToFront();

  await openView(panel, 'Settings');
  await panel.getByLabel('Site to trust').fill('not a site');
  await action(panel, 'site.add').click();
  await panel.getByText('is not the address of one site').waitFor();
  await expectGoodLooks(panel);
  await panel.getByLabel('Site to trust').fill(`${new URL(site.origin).host}/any/path`);
  await action(panel, 'site.add').click();
  await openView(panel, 'Tools');
  await expectTools(panel, ['form', 'ping']);
  await expect.poll(() => badgeOf(panel)).toBe('2');
});

test('a frame of another origin needs its own trust', async ({ inspect, browser, otherSite }) => {
  const origin = otherSite.origin.replace('127.0.0.1', 'localhost');
  otherSite.route('/frame', toolsHtml(`name: 'framed', execute: () => origin`));
  await browser.preapprove(`${origin}/*`);
  const { panel } = await inspect(`${PAGE}<iframe allow="tools" src="${origin}/frame"></iframe>`);
  await panel.getByText(`A frame from ${origin} is not trusted`).waitFor();
  await expectTools(panel, ['form', 'ping']);

  await action(panel, 'site.trust').click();
  await runTool(panel, 'framed');
  expect(await expectOutcome(panel, 'ok')).toContain(origin);
  await expect.poll(() => badgeOf(panel)).toBe('3');
});

test('forgets an untrusted frame that is removed', async ({ inspect, otherSite }) => {
  const { page, panel } = await inspect(`${PAGE}<iframe src="${otherSite.page(PAGE)}"></iframe>`);
  await panel.getByText('is not trusted').waitFor();
  await page.evaluate(() => document.querySelector('iframe').remove());
  await panel.getByText('is not trusted').waitFor({ state: 'detached' });
  await expectTools(panel, ['form', 'ping']);
});

test('says that a frame lacks allow="tools"', async ({ inspect, browser, otherSite }) => {
  await browser.trust(otherSite.origin);
  const { panel } = await inspect(`${PAGE}<iframe src="${otherSite.page(PAGE)}"></iframe>`);
  await panel.getByText('Its iframe needs allow="tools"').waitFor();
  await expectTools(panel, ['form', 'ping']);
});

test('says that tools may be missing while the page is still busy', async ({ inspect, site }) => {
  const requested = new Promise((resolve) =>
    site.route('/more.js', (_, response) => resolve(response)),
  );
  const { page, panel } = await inspect(PAGE);
  await expectTools(panel, ['form', 'ping']);
  await page.goto(
    site.page(
      `${PAGE}<script>addEventListener('load', () => fetch('/more.js').then((response) => response.text()).then(eval))</script>`,
    ),
  );
  const gap = panel.getByRole('region', { name: 'About this page' }).getByText('may be missing');
  await gap.waitFor();

  (await requested).end(
    `document.modelContext.registerTool({ name: 'more', description: 'More', execute() {} })`,
  );
  await expectTools(panel, ['form', 'more', 'ping']);
  await gap.waitFor({ state: 'detached' });
});

test('content scripts cannot read what the panel stores', async ({ inspect }) => {
  const { panel } = await inspect(PAGE);
  const read = await panel.evaluate(async () => {
    await chrome.storage.local.set({ secret: 'key' });
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    const func = () => chrome.storage.local.get('secret').catch((error) => error.message);
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
  });
  expect(read).toMatch(/not allowed/);
});

test('with no panel open, only the count leaves a page, and nothing polls', async ({
  browser,
  site,
}) => {
  await browser.trust(site.origin);
  const page = await browser.openTab(
    site.page(`<script>
      const heard = [];
      addEventListener('message', () => heard.push('message'));
      performance.addEventListener('toolscope:from-probe', () => heard.push('report'));
    </script>${PAGE}`),
  );
  const badge = `chrome.tabs.query({ url: '${site.origin}/*' }).then(([{ id }]) => chrome.action.getBadgeText({ tabId: id }))`;
  await expect.poll(() => browser.evaluate(badge)).toBe('2');

  const session = await browser.context.newCDPSession(page);
  await page.evaluate(() => {
    Object.defineProperty(window, '__agentTools', {
      get: () => void window.eval('heard').push('poll'),
    });
  });
  // A minute of the page's time passes at once.
  const passed = new Promise((resolve) =>
    session.once('Emulation.virtualTimeBudgetExpired', resolve),
  );
  await session.send('Emulation.setVirtualTimePolicy', { policy: 'advance', budget: 60_000 });
  await passed;
  expect(await page.evaluate('heard')).toEqual([]);
});

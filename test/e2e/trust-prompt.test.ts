import { expect, vi } from 'vitest';
import { startBrowser } from './support/browser.ts';
import { MISSING_PROGRAMS, startDisplay } from './support/display.ts';
import { expectGoodLooks } from './support/looks.ts';
import { action, expectOutcome, expectTools, runTool, toolRow } from './support/panel.ts';
import { toolsHtml } from './support/site.ts';
import { test as base } from './support/test.ts';

/** Chrome's prompt is 448 px wide and centred. These are its buttons' distances from that centre. */
const BUTTONS = { Deny: 90, Allow: 170 };
/** The buttons' distance from the top of the window depends on how the system's font wraps. */
const HEIGHTS = [255, 230, 280];

const test = base.extend({
  display: async ({ skip }, provide) => {
    skip(MISSING_PROGRAMS.length > 0, `it needs ${MISSING_PROGRAMS.join(' and ')}`);
    const display = await startDisplay();
    vi.stubEnv('DISPLAY', display.name);
    await provide(display);
    vi.unstubAllEnvs();
    await display.close();
  },

  headed: async ({ display }, provide) => {
    const flags = ['--ozone-platform=x11', `--display=${display.name}`];
    const browser = await startBrowser({ headed: true, flags });
    await provide(browser);
    await browser.close();
  },
});

test("Deny in Chrome's own prompt is explained, and Allow then trusts the site", async ({
  display,
  headed: browser,
  site,
}) => {
  const page = await browser.openTab(
    site.page(toolsHtml(`name: 'ping', sideEffect: 'read', execute: () => 'pong'`)),
  );
  const panel = await browser.openPanel(page);
  const granted = () => panel.evaluate(async () => (await chrome.permissions.getAll()).origins);

  /**
   * No protocol reaches the prompt, so this clicks where its button is until that has an effect.
   * Chrome ignores a click that follows the prompt's opening, or another click, too closely.
   */
  async function trustAndAnswer(button, hasWorked) {
    await action(panel, 'site.trust').click();
    const [centre, top] = await page.evaluate(() => [screenX + outerWidth / 2, screenY]);
    let clicks = 0;
    const click = async () => {
      if (await hasWorked()) return true;
      const point = [
        centre + BUTTONS[button],
        top + HEIGHTS[Math.floor(clicks++ / 2) % HEIGHTS.length],
      ];
      display.xdotool('mousemove', ...point.map(Math.round).map(String), 'click', '1');
      return false;
    };
    await expect.poll(click, { interval: 750, timeout: 45_000 }).toBe(true);
  }

  const alert = panel.getByRole('alert');
  await trustAndAnswer('Deny', () => alert.isVisible());
  expect(await alert.innerText()).toContain(`${site.origin} is still not trusted`);
  expect(await alert.innerText()).toContain('choose Allow');
  expect(await granted()).toEqual([]);
  await expectGoodLooks(panel);

  await trustAndAnswer('Allow', async () => (await granted()).length > 0);
  expect(await granted()).toEqual([`${site.origin}/*`]);
  await expectTools(panel, ['ping']);
  await alert.waitFor({ state: 'detached' });

  await action(panel, 'page.reload').click();
  await toolRow(panel, 'ping').getByText('read', { exact: true }).waitFor();
  await runTool(panel, 'ping');
  expect(await expectOutcome(panel, 'ok')).toContain('pong');
  expect(browser.errors).toEqual([]);
});

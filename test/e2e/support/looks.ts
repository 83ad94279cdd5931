import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** The color scheme changes only colors, so the other rules need not run a second time. */
const RULES = { light: undefined, dark: ['color-contrast', 'link-in-text-block'] };

let looks = 0;

async function inEachLook(panel, widths, visit) {
  const session = await panel.context().newCDPSession(panel);
  for (const width of widths) {
    const metrics = { width, height: 720, deviceScaleFactor: 1, mobile: false };
    await session.send('Emulation.setDeviceMetricsOverride', metrics);
    for (const colorScheme of ['light', 'dark']) {
      await panel.emulateMedia({ colorScheme });
      await panel.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
      );
      await visit({ session, width, colorScheme });
    }
  }
  await panel.emulateMedia({ colorScheme: null });
  await session.send('Emulation.clearDeviceMetricsOverride');
  await session.detach();
}

/** The view passes axe in light and dark, and no text or control is cut off at 320 px. */
export async function expectGoodLooks(panel) {
  const { SCREENSHOTS } = process.env;
  const name = expect.getState().currentTestName.replace(/\W+/g, '-').slice(0, 30);
  if (SCREENSHOTS) await screenshots(panel, join(SCREENSHOTS, `${name}-${++looks}`));
  if (!(await panel.evaluate(() => 'axe' in window))) await panel.evaluate(AXE);
  await inEachLook(panel, [320], async ({ colorScheme }) => {
    const faults = await panel.evaluate(async (runOnly) => {
      const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'] });
      const scrollsSideways = (element) =>
        element &&
        (/auto|scroll/.test(getComputedStyle(element).overflowX) ||
          element.matches('.truncate') ||
          scrollsSideways(element.parentElement));
      const cutOff = [
        ...document.querySelectorAll('button, input, select, textarea, p, pre, h2, h3'),
      ].filter(
        (element) =>
          element.checkVisibility() &&
          element.getBoundingClientRect().right > innerWidth + 1 &&
          !scrollsSideways(element.parentElement),
      );
      return [
        ...violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
        ),
        ...cutOff.map((element) => `cut off: ${element.outerHTML.slice(0, 200)}`),
      ];
    }, RULES[colorScheme]);
    expect(faults, colorScheme).toEqual([]);
  });
}

/** For a person to look at: writes `<prefix>-<width>-<scheme>.png` at 360 and 520 px. */
export async function screenshots(panel, prefix) {
  await inEachLook(panel, [360, 520], async ({ session, width, colorScheme }) => {
    const { data } = await session.send('Page.captureScreenshot');
    writeFileSync(`${prefix}-${width}-${colorScheme}.png`, data, 'base64');
  });
}

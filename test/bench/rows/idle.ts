import { pageHtml } from '../pages.ts';
import { nearFloor } from '../targets.ts';
import { repeat, rest } from '../timing.ts';

const WORK = {
  timers: [
    '200,000 timers set and cleared',
    'for (let i = 0; i < 2e5; i++) clearTimeout(setTimeout(() => {}, 50))',
  ],
  fetch: [
    '300 calls of `fetch`',
    "for (let i = 0; i < 300; i++) await (await fetch('/shelf')).json()",
  ],
  define: [
    '500,000 calls of `Object.defineProperty`',
    "for (let i = 0; i < 5e5; i++) Object.defineProperty({}, 'a', { value: i })",
  ],
};

export const IDLE_ROWS = Object.entries(WORK).map(([id, [work, statements]]) => ({
  id: `idle-${id}`,
  work: `${work}, with the panel closed`,
  without: ['peer'],
  targets: [nearFloor(1.1)],
  async measure({ browser, site, page, panel }) {
    site.route('/shelf', '{"books":[]}');
    await browser.closePanel(panel);
    // The extension takes a moment to notice that its last panel has closed.
    for (let times = 0; times < 4; times++) await rest();
    await page.goto(site.page(pageHtml('registerMany(10)')));
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const cpuMs = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
    };
    return repeat(5, async () => {
      await rest();
      const before = await cpuMs();
      await page.evaluate(`(async () => { ${statements} })()`);
      return (await cpuMs()) - before;
    });
  },
}));

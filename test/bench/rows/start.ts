import { statSync } from 'node:fs';
import { join } from 'node:path';
import { showPage } from '../pages.ts';
import { fasterThanPeer, halfOfPeer } from '../targets.ts';
import { paintedOnce, repeat, rest } from '../timing.ts';

/** Closes the panel and opens it again. Gives the time from the click until it shows 10 tools. */
async function reopen(stage) {
  const { browser, contender, page } = stage;
  await browser.closePanel(stage.panel);
  const watcher = await browser.context.addInitScript(
    `window.painted = ${paintedOnce(contender.lists(10))}`,
  );
  await rest();
  const start = performance.timeOrigin + performance.now();
  stage.panel = await browser.openPanel(page);
  const painted = await stage.panel.evaluate('window.painted');
  await watcher.dispose();
  return painted - start;
}

export const START_ROWS = [
  {
    id: 'open',
    work: 'toolbar click → 10 tools painted',
    targets: [fasterThanPeer(1)],
    async measure(stage) {
      await showPage(stage, 'registerMany(10)', 10);
      return repeat(3, () => reopen(stage));
    },
  },
  {
    id: 'script',
    work: 'JavaScript loaded before the list shows',
    unit: 'kB',
    once: true,
    without: ['floor'],
    targets: [halfOfPeer],
    async measure(stage) {
      await showPage(stage, 'registerMany(10)', 10);
      const paths = new Set();
      const note = (request) => paths.add(new URL(request.url()).pathname);
      stage.browser.context.on('request', note);
      await reopen(stage);
      stage.browser.context.off('request', note);
      const scripts = [...paths].filter((path) => path.endsWith('.js'));
      const sizes = scripts.map((path) => statSync(join(stage.contender.path, path)).size);
      return [sizes.reduce((sum, size) => sum + size) / 1000];
    },
  },
];

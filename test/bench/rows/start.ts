import { statSync } from 'node:fs';
import { join } from 'node:path';
import { showPage } from '../pages.ts';
import { fasterThanPeer, halfOfPeer } from '../targets.ts';
import { NEXT_PAINT, repeat, rest, until } from '../timing.ts';

const LISTED = 'The list is there';

/**
 * Closes the panel and opens it again. Gives the time from the click until it shows 10 tools, and
 * the files that it had loaded by then.
 */
async function reopen(stage) {
  const { browser, contender, page } = stage;
  await browser.closePanel(stage.panel);
  const watcher = await browser.context.addInitScript(
    `window.painted = ${until(contender.lists(10))}.then(() => (console.log('${LISTED}'), ${NEXT_PAINT}))`,
  );
  await rest();
  const files = [];
  const note = (request) => files.push(new URL(request.url()).pathname);
  browser.context.on('requestfinished', note);
  const listed = browser.context
    .waitForEvent('console', (message) => message.text() === LISTED)
    .then(() => browser.context.off('requestfinished', note));

  const start = performance.timeOrigin + performance.now();
  stage.panel = await browser.openPanel(page);
  const [painted] = await Promise.all([stage.panel.evaluate('window.painted'), listed]);
  await watcher.dispose();
  return { ms: painted - start, files };
}

export const START_ROWS = [
  {
    id: 'open',
    work: 'toolbar click → 10 tools painted',
    targets: [fasterThanPeer(1)],
    async measure(stage) {
      await showPage(stage, 'registerMany(10)', 10);
      return repeat(3, async () => (await reopen(stage)).ms);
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
      const { files } = await reopen(stage);
      const scripts = [...new Set(files)].filter((path) => path.endsWith('.js'));
      const sizes = scripts.map((path) => statSync(join(stage.contender.path, path)).size);
      return [sizes.reduce((sum, size) => sum + size) / 1000];
    },
  },
];

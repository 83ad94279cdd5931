import { LIMITS } from '../../../src/core/base/limits.ts';
import { importLog } from '../../e2e/support/log.ts';
import { openView } from '../../e2e/support/panel.ts';
import { recordOf } from '../../fakes/records.ts';
import { FLOOR } from '../contenders.ts';
import { pageHtml, showPage } from '../pages.ts';
import { under, withinFrame } from '../targets.ts';
import { AFTER_THIS_FRAME, NOW, repeat, rest, until } from '../timing.ts';
import { countingTool, runAndWait } from './calls.ts';

const FIELDS = Array.from({ length: 200 }, (_, index) => `field${index}`);

/** The key goes in as a frame begins, so the time is all work and no wait for the display. */
const TYPE_A_KEY = `new Promise(requestAnimationFrame).then(async () => {
  const start = ${NOW};
  if (!document.execCommand('insertText', false, 'a')) throw new Error('No field has the focus.');
  return (await ${AFTER_THIS_FRAME}) - start;
})`;

/** A scroll event is the first thing in its frame. */
const scrollAStep = (selector) => `new Promise((resolve) => {
  addEventListener('scroll', () => {
    const start = ${NOW};
    requestAnimationFrame(async () => resolve((await ${AFTER_THIS_FRAME}) - start));
  }, { capture: true, once: true });
  document.querySelector('${selector}').scrollTop += 200;
})`;

async function fillLog(panel) {
  const view = await openView(panel, 'Log');
  const calls = Array.from({ length: LIMITS.logCalls }, (_, index) =>
    recordOf({ args: { query: `shelf ${index}` }, result: `{"found":${index}}` }),
  );
  // Every build reads version 1, so a baseline can import it too.
  await importLog(panel, calls.map((call) => JSON.stringify({ version: 1, ...call })).join('\n'));
  await view.getByText('Imported').waitFor();
}

/** Ten calls after each navigation. */
async function callAndNavigate({ contender, site, page, panel }, navigations) {
  for (let index = 0; index < navigations; index++) {
    const description = `'Page ${performance.now()}.'`;
    await page.goto(site.page(pageHtml(countingTool('[]', description))));
    await panel.evaluate(until(contender.describes(description)));
    await contender.selectFirst(panel);
    await panel.evaluate(`(async () => {
      for (let call = 1; call <= 10; call++) { ${runAndWait(contender, 'call')} }
    })()`);
  }
}

async function heapOf(panel) {
  await rest();
  const session = await panel.context().newCDPSession(panel);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize / 1000;
}

export const ENDURANCE_ROWS = [
  {
    id: 'typing',
    work: 'a key in a 200-field form',
    without: ['peer'],
    targets: [withinFrame],
    async measure(stage) {
      const { contender, panel } = stage;
      if (contender === FLOOR) {
        const html = FIELDS.map((name) => `<p><label>${name} <input name="/${name}"></label>`);
        await panel.setContent(html.join(''));
      } else {
        const properties = Object.fromEntries(FIELDS.map((name) => [name, { type: 'string' }]));
        const inputSchema = JSON.stringify({ type: 'object', properties });
        await showPage(stage, `register(0, { inputSchema: ${inputSchema} })`, 1);
        await contender.selectFirst(panel);
      }
      await panel.locator('[name="/field100"]').click();
      await rest();
      return repeat(40, () => panel.evaluate(TYPE_A_KEY));
    },
  },
  {
    id: 'scrolling',
    work: 'a scroll step in 10,000 log rows',
    without: ['peer'],
    targets: [withinFrame],
    async measure({ contender, panel }) {
      if (contender === FLOOR) {
        const rows = '<p style="height: 40px; margin: 0">A call</p>'.repeat(LIMITS.logCalls);
        await panel.setContent(
          `<div aria-label=Calls style="height: 300px; overflow: auto">${rows}`,
        );
      } else await fillLog(panel);
      await rest();
      return repeat(60, () => panel.evaluate(scrollAStep('[aria-label=Calls]')));
    },
  },
  {
    id: 'heap',
    work: 'heap growth over 2,000 calls and 200 navigations',
    unit: 'kB',
    once: true,
    without: ['floor'],
    targets: [under(1000, 'kB')],
    async measure(stage) {
      const { contender, panel } = stage;
      if (contender.dist) {
        await fillLog(panel);
        await openView(panel, 'Tools');
      }
      await callAndNavigate(stage, 50);
      const before = await heapOf(panel);
      await callAndNavigate(stage, 200);
      return [(await heapOf(panel)) - before];
    },
  },
];

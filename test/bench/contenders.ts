import { resolve } from 'node:path';
import { DIST } from '../e2e/support/browser.ts';
import { action } from '../e2e/support/panel.ts';

/*
 * How to drive each panel. `lists`, `describes` and `shows` give the source of a condition in it:
 * that the list has so many tools, that its first has a description, that a result has a text.
 */

const FIRST_ROW = `document.querySelector('[data-agent-action="tool.select"]')`;

export const OURS = {
  name: 'toolscope',
  dist: DIST,
  path: resolve(DIST, 'extension'),
  prepare: (browser, site) => browser.trust(site.origin),
  // The list draws only the rows in view, and has a heading for each frame.
  lists: (tools, frames = 0) => `Number(${FIRST_ROW}?.ariaSetSize ?? 0) === ${tools + frames}`,
  describes: (text) => `${FIRST_ROW}?.textContent.includes(${text})`,
  shows: (text) => `document.querySelector('[data-outcome=ok]')?.textContent.includes(${text})`,
  runButton: '[data-agent-action="tool.run"]',
  async selectFirst(panel) {
    await action(panel, 'tool.select').first().click();
    await action(panel, 'tool.run').waitFor();
  },
};

/** Another build of Toolscope, such as the last release, from its `dist` folder. */
export const baselineIn = (dist) => ({
  ...OURS,
  name: 'baseline',
  dist,
  path: resolve(dist, 'extension'),
});

export const peerIn = (path) => ({
  name: 'peer',
  path,
  lists: (tools) => `document.querySelector('#toolNames')?.options.length === ${tools}`,
  describes: (text) => `document.querySelector('#tableBody tr')?.textContent.includes(${text})`,
  shows: (text) => `document.querySelector('#toolResults').firstChild?.data.includes(${text})`,
  runButton: '#executeBtn',
  async selectFirst() {},
});

/** The browser alone: the page does the work itself, beside a blank panel. */
export const FLOOR = {
  name: 'floor',
  path: resolve(import.meta.dirname, 'blank-extension'),
  lists: () => `document.querySelector('p')`,
};

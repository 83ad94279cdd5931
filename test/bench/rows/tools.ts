import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { findChrome } from '../../../src/node/browser/find-chrome.ts';
import { FLOOR } from '../contenders.ts';
import { pageHtml } from '../pages.ts';
import { nearBaseline, nearFloor } from '../targets.ts';
import { repeat, rest } from '../timing.ts';

export const TOOLS_ROWS = [
  {
    id: 'tools',
    work: '`toolscope tools` on a quiet page',
    without: ['peer'],
    targets: [nearFloor(1.2), nearBaseline(1.15)],
    async measure({ contender, site }) {
      const url = site.page(pageHtml('registerMany(10)'));
      const args =
        contender === FLOOR
          ? [resolve(import.meta.dirname, '../bare-tools.mjs'), await findChrome(), url]
          : [join(contender.dist, 'cli/main.js'), 'tools', url];
      return repeat(2, async () => {
        await rest();
        const start = performance.now();
        await promisify(execFile)(process.execPath, args);
        return performance.now() - start;
      });
    },
  },
];

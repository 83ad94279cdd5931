import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pageHtml } from '../pages.ts';
import { nearOtherRow } from '../targets.ts';
import { repeat, rest } from '../timing.ts';

const ROUTES = 30;

export const ROUTES_ROWS = [
  {
    id: 'routes',
    work: `\`toolscope tools\` on ${ROUTES} such pages, as the routes of a config`,
    without: ['peer', 'floor', 'baseline'],
    against: 'tools',
    targets: [{ ...nearOtherRow(ROUTES / 4), text: `under a quarter of ${ROUTES} commands` }],
    async measure({ contender, site }) {
      const routes = Array.from({ length: ROUTES }, () => ({
        path: new URL(site.page(pageHtml('registerMany(10)'))).pathname,
      }));
      const cwd = mkdtempSync(join(tmpdir(), 'ts-bench-'));
      writeFileSync(
        join(cwd, 'toolscope.config.json'),
        JSON.stringify({ url: site.origin, routes }),
      );
      // The command fails if any route is not read.
      const args = [join(contender.dist, 'cli/main.js'), 'tools'];
      return repeat(2, async () => {
        await rest();
        const start = performance.now();
        await promisify(execFile)(process.execPath, args, { cwd });
        return performance.now() - start;
      }).finally(() => rmSync(cwd, { recursive: true }));
    },
  },
];

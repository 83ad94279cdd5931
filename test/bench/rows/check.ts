import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { FLOOR } from '../contenders.ts';
import { pageHtml } from '../pages.ts';
import { nearOtherRow } from '../targets.ts';
import { repeat, rest } from '../timing.ts';

const [TOOLS, INPUTS] = [20, 50];

const READS = `Promise.all(Array.from({ length: ${TOOLS} }, (_, shelf) => register(shelf, {
  annotations: { readOnlyHint: true },
  execute: ({ query = '', limit = 10 }) =>
    typeof query === 'string' && Number.isInteger(limit) && limit >= 1 && limit <= 50
      ? { shelf, query, limit }
      : { error: 'Invalid input' },
})))`;

export const CHECK_ROWS = [
  {
    id: 'check',
    work: `\`toolscope check\` of ${TOOLS} quick tools, with ${INPUTS} inputs each`,
    without: ['peer', 'baseline', FLOOR.name],
    against: 'tools',
    targets: [nearOtherRow(10, '`toolscope tools`')],
    async measure({ contender, site }) {
      const cli = join(contender.dist, 'cli/main.js');
      const args = [cli, 'check', site.page(pageHtml(READS)), '--format', 'json'];
      return repeat(1, async () => {
        await rest();
        const start = performance.now();
        const { stdout } = await promisify(execFile)(process.execPath, args);
        const time = performance.now() - start;
        const whole = JSON.parse(stdout).tools.filter(({ calls }) => calls >= INPUTS);
        if (whole.length !== TOOLS) throw new Error(`The check was cut short: ${stdout}`);
        return time;
      });
    },
  },
];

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

const WRITES = `Promise.all(Array.from({ length: ${TOOLS} }, (_, shelf) => register(shelf, {
  annotations: { readOnlyHint: false },
  async execute({ query = '', limit = 10 }) {
    if (typeof query !== 'string' || !Number.isInteger(limit) || limit < 1 || limit > 50) return { error: 'Invalid input' };
    const response = await fetch('/shelves/' + shelf, { method: 'PUT', body: JSON.stringify({ query, limit }) }).catch(() => {});
    return response?.ok ? { saved: true } : { error: 'Not saved' };
  },
})))`;

/** Times a check of a page, in which each tool must get at least so many calls. */
const timeCheck =
  (script, leastCalls) =>
  ({ contender, site }) => {
    const cli = join(contender.dist, 'cli/main.js');
    const args = [cli, 'check', site.page(pageHtml(script)), '--format', 'json'];
    return repeat(1, async () => {
      await rest();
      const start = performance.now();
      const { stdout } = await promisify(execFile)(process.execPath, args);
      const time = performance.now() - start;
      const whole = JSON.parse(stdout).tools.filter(({ calls }) => calls >= leastCalls);
      if (whole.length !== TOOLS) throw new Error(`The check was cut short: ${stdout}`);
      return time;
    });
  };

export const CHECK_ROWS = [
  {
    id: 'check',
    work: `\`toolscope check\` of ${TOOLS} quick reads, with ${INPUTS} inputs each`,
    without: ['peer', 'baseline', FLOOR.name],
    against: 'tools',
    targets: [nearOtherRow(4, '`toolscope tools`')],
    measure: timeCheck(READS, INPUTS),
  },
  {
    id: 'check-writes',
    work: `\`toolscope check\` of ${TOOLS} rehearsed writes, with their faults`,
    without: ['peer', 'baseline', FLOOR.name],
    against: 'tools',
    targets: [nearOtherRow(10, '`toolscope tools`')],
    measure: timeCheck(WRITES, 10),
  },
];

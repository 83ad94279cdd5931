import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { nearOtherRow } from '../targets.ts';
import { repeat } from '../timing.ts';

const KINDS = ['tickets', 'replies', 'users', 'labels', 'teams'];

const entryOf = (index) => ({
  startedDateTime: new Date(index * index).toISOString(),
  request: {
    method: index % 3 ? 'GET' : 'POST',
    url: `http://localhost:5173/api/${KINDS[index % KINDS.length]}/${index}`,
    headers: [{ name: 'Referer', value: 'http://localhost:5173/' }],
    postData: index % 3 ? undefined : { text: JSON.stringify({ title: `Title ${index}` }) },
  },
  response: {
    status: 200,
    content: { mimeType: 'application/json', text: JSON.stringify({ text: 'word '.repeat(140) }) },
  },
});

const PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

/** An entry has about 1 kB. */
const measureOn =
  (megabytes, figure) =>
  ({ contender }) => {
    const cwd = mkdtempSync(join(tmpdir(), 'ts-bench-'));
    const entries = Array.from({ length: megabytes * 1000 }, (_, index) => entryOf(index));
    writeFileSync(join(cwd, 'suite.har'), JSON.stringify({ log: { entries } }));
    const args = [
      '--import',
      PEAK,
      join(contender.dist, 'cli/main.js'),
      'suggest',
      '--har',
      'suite.har',
      '--json',
    ];
    return repeat(1, async () => {
      const start = performance.now();
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd });
      if (JSON.parse(stdout).candidates.length !== 2 * KINDS.length)
        throw new Error(`Tasks are missing: ${stdout}`);
      return figure === 'time' ? performance.now() - start : Number(stderr);
    }).finally(() => rmSync(cwd, { recursive: true }));
  };

export const HAR_ROWS = ['time', 'memory'].flatMap((figure) =>
  [5, 50].map((megabytes) => ({
    id: `har-${figure}-${megabytes}`,
    work: `the ${figure} of \`toolscope suggest\` on a HAR of ${megabytes} MB`,
    ...(figure === 'memory' && { unit: 'kB' }),
    without: ['peer', 'floor', 'baseline'],
    targets: megabytes === 50 ? [nearOtherRow(10, 'that of 5 MB')] : [],
    against: megabytes === 50 ? `har-${figure}-5` : undefined,
    measure: measureOn(megabytes, figure),
  })),
);

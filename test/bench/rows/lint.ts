import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { count } from '../../../src/core/base/text.ts';
import { FLOOR } from '../contenders.ts';
import { nearOtherRow } from '../targets.ts';
import { repeat, rest } from '../timing.ts';

const toolOf = (_, index) => ({
  name: `searchShelf${index}`,
  description: `Searches shelf ${index} of the library, and lists the books that match.`,
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'Words of the title' },
      limit: {
        type: 'integer',
        minimum: 1,
        maximum: 50,
        default: 10,
        description: 'The most books',
      },
      order: { enum: ['title', 'year'], description: 'How to sort the books' },
      year: {
        type: 'string',
        pattern: '^\\d{4}$',
        examples: ['1984'],
        description: 'Such as 1984',
      },
    },
  },
});

function timeNode(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    // Reading certificates can triple Node's start, which would flatter the ratio.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
  });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr.toString()}`);
  return performance.now() - start;
}

const linting = (tools) => ({
  id: `lint-${tools}`,
  work: `\`toolscope lint\` on a file of ${count(tools, 'tool')}`,
  without: ['peer'],
  async measure({ contender }) {
    await rest();
    if (contender === FLOOR) return repeat(3, () => timeNode(['-e', '0']));
    const folder = mkdtempSync(join(tmpdir(), 'toolscope-bench-'));
    const file = join(folder, 'tools.json');
    writeFileSync(file, JSON.stringify(Array.from({ length: tools }, toolOf)));
    const args = [join(contender.dist, 'cli/main.js'), 'lint', file, '--format', 'json'];
    return repeat(3, () => timeNode(args)).finally(() => rmSync(folder, { recursive: true }));
  },
});

export const LINT_ROWS = [
  linting(1000),
  { ...linting(10_000), against: 'lint-1000', targets: [nearOtherRow(10, 'that of 1,000')] },
];

import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { toolsHtml } from '../../e2e/support/site.ts';
import { call, startFakeModel } from '../../fakes/model/server.ts';
import { nearOtherRow } from '../targets.ts';
import { rest } from '../timing.ts';

const CASES = Array.from({ length: 20 }, (_, index) => ({
  messages: [{ role: 'user', type: 'message', content: `Note ${index}` }],
  expectedCall: [{ functionName: 'note', result: { notes: 1 } }],
}));

/** A case fails, and the command with it, if it sees the storage of another. */
const PAGE = toolsHtml(
  `name: 'note', execute: () => ({ notes: (localStorage.notes = Number(localStorage.notes ?? 0) + 1) })`,
);

const slowModel = ({ results }) => pause(1000, results.length === 0 ? call('note') : 'Noted.');

const evaluating = (concurrency) => ({
  id: `evals-${concurrency}`,
  work: `\`toolscope eval\` of ${CASES.length} cases, ${concurrency} at once, on a model that takes 1 s a reply`,
  without: ['peer', 'floor', 'baseline'],
  once: true,
  async measure({ contender, site }) {
    const fake = await startFakeModel('openai', slowModel);
    const folder = mkdtempSync(join(tmpdir(), 'toolscope-bench-'));
    try {
      const file = join(folder, 'evals.json');
      writeFileSync(file, JSON.stringify(CASES));
      const command = [join(contender.dist, 'cli/main.js'), 'eval', site.page(PAGE), file];
      const flags = [...fake.flags, '--yes', '--concurrency', String(concurrency)];
      await rest();
      const start = performance.now();
      await promisify(execFile)(process.execPath, [...command, ...flags], {
        env: { ...process.env, ...fake.env },
      });
      return [performance.now() - start];
    } finally {
      rmSync(folder, { recursive: true });
      await fake.close();
    }
  },
});

export const EVAL_ROWS = [
  evaluating(1),
  {
    ...evaluating(4),
    against: 'evals-1',
    targets: [{ ...nearOtherRow(1 / 3), text: '3× faster than 1 at once' }],
  },
];

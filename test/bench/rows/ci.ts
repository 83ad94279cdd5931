import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { startHelpdesk } from '../../apps/helpdesk/server.ts';
import { nearOtherRow } from '../targets.ts';
import { NEXT_PAINT, repeat, rest, until } from '../timing.ts';

const without = ['peer', 'floor', 'baseline'];

const CASES = ['list_tickets', 'ticket_stats', 'create_ticket'].map((functionName) => ({
  messages: [{ role: 'user', type: 'message', content: functionName }],
  expectedCall: [{ functionName }],
}));

async function inFolder(files, work) {
  const cwd = mkdtempSync(join(tmpdir(), 'ts-bench-'));
  for (const [name, value] of Object.entries(files))
    writeFileSync(join(cwd, name), JSON.stringify(value));
  return work(cwd).finally(() => rmSync(cwd, { recursive: true }));
}

const runIn = (cwd, { dist }, args, env) =>
  promisify(execFile)(process.execPath, [join(dist, 'cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });

/** Times commands on the helpdesk, which they sign in to. Each must pass. */
const timeOnHelpdesk =
  (...commands) =>
  async ({ contender }) => {
    const app = await startHelpdesk();
    const config = {
      url: app.origin,
      setup: resolve('test/apps/helpdesk/sign-in.mjs'),
      routes: [{ path: '/' }, { path: '/admin' }],
      evals: ['evals.json'],
    };
    return inFolder({ 'toolscope.config.json': config, 'evals.json': CASES }, async (cwd) => {
      const start = performance.now();
      for (const args of commands)
        await runIn(cwd, contender, args, { HELPDESK_ORIGIN: app.origin });
      return [performance.now() - start];
    }).finally(() => app.close());
  };

/** Each tool's description is too short, which is its one finding. */
const timeReport =
  (size) =>
  ({ contender, page }) => {
    const tools = Array.from({ length: size }, (_, index) => ({
      name: `tool_${index}`,
      description: 'Short',
      annotations: { readOnlyHint: true },
    }));
    return inFolder(
      { 'tools.json': tools, 'toolscope.config.json': { rules: { 'context-budget': 'off' } } },
      async (cwd) => {
        const file = join(cwd, 'report.html');
        writeFileSync(
          file,
          (await runIn(cwd, contender, ['lint', 'tools.json', '--format', 'html'])).stdout,
        );
        if (readFileSync(file, 'utf8').split('"severity":"warning"').length <= size)
          throw new Error('The report lacks findings.');
        await page.addInitScript(
          `window.painted = ${until(`document.querySelector('[data-rule]')`)}.then(() => ${NEXT_PAINT}).then((end) => end - performance.timeOrigin)`,
        );
        return repeat(3, async () => {
          await rest();
          await page.goto(pathToFileURL(file).href);
          return page.evaluate('window.painted');
        });
      },
    );
  };

export const CI_ROWS = [
  {
    id: 'ci-in-turn',
    work: '`lint`, `check` and `eval` on the test app, in turn',
    without,
    targets: [],
    measure: timeOnHelpdesk(['lint'], ['check'], ['eval', 'evals.json', '--smoke', '--rehearse']),
  },
  {
    id: 'ci',
    work: '`toolscope ci` on the test app',
    without,
    against: 'ci-in-turn',
    targets: [nearOtherRow(0.8, 'its three commands')],
    measure: timeOnHelpdesk(['ci']),
  },
  {
    id: 'report-10',
    work: 'open a report of 10 tools and 10 findings',
    without,
    targets: [],
    measure: timeReport(10),
  },
  {
    id: 'report-1000',
    work: 'open a report of 1,000 tools and 1,000 findings',
    without,
    against: 'report-10',
    targets: [nearOtherRow(3, 'that of 10')],
    measure: timeReport(1000),
  },
];

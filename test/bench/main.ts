import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { positiveInteger } from '../../src/cli/options.ts';
import { startBrowser } from '../e2e/support/browser.ts';
import { startSite } from '../e2e/support/site.ts';
import { baselineIn, FLOOR, OURS, peerIn } from './contenders.ts';
import { summarize, toMarkdown } from './report.ts';
import { CALL_ROWS } from './rows/calls.ts';
import { CHECK_ROWS } from './rows/check.ts';
import { CI_ROWS } from './rows/ci.ts';
import { ENDURANCE_ROWS } from './rows/endurance.ts';
import { EVAL_ROWS } from './rows/evals.ts';
import { GUARD_ROWS } from './rows/guard.ts';
import { HAR_ROWS } from './rows/har.ts';
import { IDLE_ROWS } from './rows/idle.ts';
import { LINT_ROWS } from './rows/lint.ts';
import { LIST_ROWS } from './rows/lists.ts';
import { ROUTES_ROWS } from './rows/routes.ts';
import { START_ROWS } from './rows/start.ts';
import { TOOLS_ROWS } from './rows/tools.ts';

const ROWS = [
  ...LIST_ROWS,
  ...CALL_ROWS,
  ...START_ROWS,
  ...ENDURANCE_ROWS,
  ...IDLE_ROWS,
  ...LINT_ROWS,
  ...TOOLS_ROWS,
  ...GUARD_ROWS,
  ...CHECK_ROWS,
  ...ROUTES_ROWS,
  ...EVAL_ROWS,
  ...CI_ROWS,
  ...HAR_ROWS,
];

function readOptions() {
  const program = new Command('npm run bench --')
    .option('--peer <dir>', "the folder of Google's Model Context Tool Inspector, prepared")
    .option('--baseline <dist>', 'the dist folder of another build, such as the last release')
    .option('--json', 'print JSON, with every sample')
    .option('--runs <n>', 'rounds, each with a new browser for each contender', positiveInteger, 5)
    .addOption(
      new Option('--only <rows...>', 'measure only these rows').choices(ROWS.map(({ id }) => id)),
    )
    .parse();
  const { peer } = program.opts();
  if (peer && !['manifest.json', 'js-genai.js'].every((file) => existsSync(resolve(peer, file)))) {
    program.error(`${peer} is not the prepared inspector. Run npm install in its folder first.`);
  }
  return program.opts();
}

/** One browser, so that the contenders never compete for the processor. */
async function runRound(contender, rows, onSamples) {
  const site = await startSite();
  const browser = await startBrowser({ path: contender.path });
  try {
    browser.context.setDefaultTimeout(120_000);
    await contender.prepare?.(browser, site);
    for (const row of rows) {
      const page = await browser.openTab(site.page('<!doctype html><title>Bench</title>'));
      const panel = await browser.openPanel(page);
      const stage = { contender, browser, site, page, panel };
      onSamples(row, await row.measure(stage));
      if (!stage.panel.isClosed()) await browser.closePanel(stage.panel);
      await page.close();
    }
    return browser.context.browser().version();
  } finally {
    await browser.close();
    site.close();
  }
}

export async function main() {
  const { peer, baseline, json, runs, only } = readOptions();
  const wanted = ROWS.filter(({ id }) => only?.includes(id) ?? true);
  const rows = ROWS.filter((row) =>
    wanted.some(({ id, against }) => [id, against].includes(row.id)),
  );
  const contenders = [
    OURS,
    baseline && baselineIn(resolve(baseline)),
    peer && peerIn(resolve(peer)),
    FLOOR,
  ].filter(Boolean);
  const samples = new Map(rows.map((row) => [row, {}]));
  let chrome;

  for (let round = 0; round < runs; round++) {
    for (const contender of round % 2 ? contenders.toReversed() : contenders) {
      const { name } = contender;
      const due = rows.filter((row) => !row.without?.includes(name) && !(row.once && round > 0));
      if (due.length === 0) continue;
      process.stderr.write(`Round ${round + 1} of ${runs}, ${name}:`);
      chrome = await runRound(contender, due, (row, taken) => {
        (samples.get(row)[name] ??= []).push(...taken);
        process.stderr.write(` ${row.id}`);
      });
      process.stderr.write('\n');
    }
  }

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}`;
  const report = { version: 1, chrome, machine, runs, rows: summarize(samples) };
  process.stdout.write(`${json ? JSON.stringify(report, null, 2) : toMarkdown(report)}\n`);
}

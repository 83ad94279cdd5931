import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runCli } from '../e2e/support/cli.ts';
import { button, openEvals } from '../e2e/support/evals.ts';
import { setUpModel } from '../e2e/support/model.ts';
import { action } from '../e2e/support/panel.ts';
import { toolsHtml } from '../e2e/support/site.ts';
import { test } from './support/test.ts';

const [TOOLS, EVALS, WORDING] = ['tools', 'evals', 'wording'].map((name) =>
  join(import.meta.dirname, `vague-tool/${name}.json`),
);
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const BOTH_WORDINGS = ['Gets data.', read(WORDING).tools.lookup.description];

const wordingsSent = ({ exchanges }) => [
  ...new Set(
    exchanges
      .flatMap(({ body }) => body.tools ?? [])
      .filter(({ function: { name } }) => name === 'lookup')
      .map((tool) => tool.function.description),
  ),
];

test('the CLI compares a vague description with a clear one', async ({ model }) => {
  // At the server's temperature of 0, every run of a case would be the same.
  model.temperature = 0.8;
  const flags = ['--wording', WORDING, '--compare', '--runs', '10', '--max-steps', '2'];
  const run = await runCli(['eval', TOOLS, EVALS, ...flags, '--format', 'json', ...model.flags()]);
  expect(run.stdout, run.stderr).not.toBe('');
  const { models } = JSON.parse(run.stdout);
  expect(wordingsSent(model)).toEqual(BOTH_WORDINGS);
  expect(models).toHaveLength(2);

  for (const [index, { cases, passRate, comparison }] of models.entries()) {
    const runs = cases.flatMap((each) => each.runs);
    const passed = runs.filter(({ status }) => status === 'passed').length;
    const judged = passed + runs.filter(({ cause }) => cause === 'wrong').length;
    expect(runs).toHaveLength(50);
    expect(passRate).toBeCloseTo(passed / judged);
    const verdict = comparison ? ` The change is "${comparison.change}".` : '';
    process.stdout.write(
      `${model.name}, ${index === 0 ? 'vague' : 'clear'}: ${passed} of ${judged} judged runs passed.${verdict}\n`,
    );
  }
});

test('the panel compares the same two, over all cases', async ({ inspect, model }) => {
  const tools = read(TOOLS).map(
    (tool) => `...${JSON.stringify(tool)}, annotations: { readOnlyHint: true }`,
  );
  const { panel } = await inspect(toolsHtml(...tools));
  panel.setDefaultTimeout(300_000);
  await setUpModel(panel, model.settings());
  const view = await openEvals(panel, read(EVALS));
  await button(view, 'Wording').click();
  await view.locator('input[type=file]').last().setInputFiles(WORDING);
  await action(panel, 'wording.compare').click();
  await view.getByRole('region', { name: 'Over all cases' }).getByText(/%/).first().waitFor();
  await action(panel, 'evals.run').waitFor();
  expect(wordingsSent(model)).toEqual(BOTH_WORDINGS);
});

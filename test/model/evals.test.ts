import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serveFolder } from '../../src/cli/commands/open/serve.ts';
import { runCli } from '../e2e/support/cli.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../support/shared-data.ts';
import { test } from './support/test.ts';

/** The `demos` folder of a checkout of GoogleChromeLabs/webmcp-tools. */
const { WEBMCP_DEMOS } = process.env;
const PIZZA = join(SHARED_DATA, 'evals/pizza-maker');

/** Nothing steers the model here. Its score is printed, and only the report's honesty is asserted. */
async function evaluate(model, title, target, file) {
  const flags = ['--yes', '--max-steps', '3', '--format', 'json', ...model.flags()];
  const { status, stdout, stderr } = await runCli(['eval', target, file, ...flags]);
  expect(stdout, stderr).not.toBe('');
  const report = JSON.parse(stdout);
  const { passed, failed, errors, cases } = report;
  process.stdout.write(
    `${stderr}${model.name} on ${title}: ${passed} of ${cases.length} cases passed, and ${errors} could not be judged.\n`,
  );

  expect(status).toBe(failed > 0 ? 1 : 0);
  expect(passed + failed).toBe(cases.length);
  expect(model.exchanges.filter((exchange) => exchange.status !== 200)).toEqual([]);
  const runs = cases.flatMap((each) => each.runs);
  for (const run of runs) {
    expect([undefined, 'wrong', 'provider'], run.message).toContain(run.cause);
    const isFlawless = !run.cause && run.calls.every(({ faults }) => faults.length === 0);
    expect(run.status).toBe(isFlawless ? 'passed' : 'failed');
  }
  const reported = runs.flatMap(({ calls }) => calls.flatMap(({ actual }) => actual ?? []));
  const written = model.exchanges.flatMap(callsWrittenIn);
  expect(written).not.toEqual([]);
  expect(reported.map((call) => call.functionName).toSorted()).toEqual(written.toSorted());
}

/** The names of the calls in a reply that was not cut short. */
function callsWrittenIn({ response }) {
  if (!response.includes('"finish_reason":"tool_calls"')) return [];
  return [...response.matchAll(/"function":\{"name":"([^"]+)"/g)].map(([, name]) => name);
}

test('evals on the playground report what the model did', async ({ model, playground }) => {
  const file = join(import.meta.dirname, 'playground-evals.json');
  await evaluate(model, 'the playground', playground, file);
});

test("evals on Google's pizza-maker report what the model did", async ({ model, skip }) => {
  skipWithoutSharedData({ skip });
  const file = join(PIZZA, 'evals.json');
  if (!WEBMCP_DEMOS) {
    return evaluate(model, "pizza-maker's file of tools", join(PIZZA, 'schema.json'), file);
  }
  const { origin, server } = await serveFolder(resolve(WEBMCP_DEMOS));
  onTestFinished(() => void server.close());
  await evaluate(model, 'pizza-maker', `${origin}/pizza-maker/`, file);
});

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { caseOf, expects } from '../unit/evals/support.ts';
import { CLI, startCli } from './support/cli.ts';
import { kitApp, PRELUDE } from './support/kit-app.ts';

const noisyApp = () =>
  kitApp({
    'tools.mjs': `${PRELUDE}
      export default [tool('a.talk', async () => {
        for (const stream of [process.stdout, process.stderr]) stream.write('Working\\n');
        await new Promise((resolve) => setImmediate(resolve));
        return ok('said');
      })];`,
    'evals.json': JSON.stringify(['One', 'Two'].map((name) => caseOf(name, expects('a.talk')))),
  });

const EVAL = ['eval', 'tools.mjs', 'evals.json', '--smoke', '--format', 'junit'];

test('a report is whole when the reader of stderr has left', async () => {
  const { child, done } = startCli(EVAL, { cwd: noisyApp() });
  child.stderr.destroy();
  const { status, stdout } = await done;
  expect(stdout).toMatch(/tests="2" failures="0" errors="0"[^]*<\/testsuites>/);
  expect(status).toBe(0);
});

test('progress is whole when the reader of stdout has left', async () => {
  const { child, done } = startCli(EVAL, { cwd: noisyApp() });
  child.stdout.destroy();
  const { status, stderr } = await done;
  expect(stderr).toMatch(/\[2\/2\] pass +Two/);
  expect(status).toBe(0);
});

test('the bridge goes on serving when the reader of stderr has left', async () => {
  const child = spawn(process.execPath, [CLI, 'mcp', 'tools.mjs'], { cwd: noisyApp() });
  onTestFinished(() => child.kill());
  child.stderr.destroy();
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = async (id, method, params) => {
    send({ id, method, params });
    for (;;) {
      const answer = JSON.parse((await lines.next()).value);
      if (answer.id === id) return answer.result;
    }
  };
  const clientInfo = { name: 'test', version: '1' };
  await ask(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  for (const id of [2, 3]) {
    const { content } = await ask(id, 'tools/call', { name: 'a.talk', arguments: {} });
    expect(content[0].text).toContain('said');
  }
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startWebServer } from '../../../src/node/web-server.ts';
import { tempFolder } from '../../e2e/support/cli.ts';
import { startSite } from '../../e2e/support/site.ts';

/** A site that answers as a proxy does while the server behind it is down. */
async function notReady() {
  const site = await startSite();
  onTestFinished(() => site.close());
  return { site, url: site.route('/', (_, response) => response.writeHead(503).end()) };
}

function serverOf(script) {
  const cwd = tempFolder({ 'server.cjs': script });
  const pid = () => Number(readFileSync(join(cwd, 'pid'), 'utf8'));
  return { server: { command: `"${process.execPath}" server.cjs`, cwd }, pid };
}

const IDLE = `require('node:fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000);`;

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A killed process that nobody has collected yet still takes signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const ENDS = { timeout: 20_000 };

test('a server that already answers is neither started nor ended', async () => {
  const { site, url } = await notReady();
  site.route('/', 'Ready');
  const { server, pid } = serverOf(IDLE);
  await (
    await startWebServer(server, url)
  )();
  expect(pid).toThrow('ENOENT');
  expect(await (await fetch(url)).text()).toBe('Ready');
});

test('waits until the address answers, and then ends what the command started', async () => {
  const { site, url } = await notReady();
  site.route('/up', (_, response) => response.end(site.route('/', 'Ready')));
  const { server, pid } = serverOf(`${IDLE} fetch('${url}up');`);
  const stop = await startWebServer(server, url);
  expect(isRunning(pid())).toBe(true);
  await stop();
  await expect.poll(() => isRunning(pid()), ENDS).toBe(false);
});

test('a command that fails is reported with its output', async () => {
  const { server } = serverOf(`console.error('\\x1b[31mPort taken'); process.exit(3);`);
  await expect(startWebServer(server, (await notReady()).url)).rejects.toThrow(
    /ended with status 3 .* Its output:\nPort taken$/,
  );
});

test('a server that never answers is given up at its limit', async () => {
  const { server } = serverOf(IDLE);
  await expect(startWebServer({ ...server, timeout: 200 }, (await notReady()).url)).rejects.toThrow(
    '"webServer.timeout"',
  );
});

test('a start that is stopped halfway leaves nothing running', async () => {
  const { site, url } = await notReady();
  const stopper = new AbortController();
  site.route('/up', () => stopper.abort(new Error('Stopped')));
  const { server, pid } = serverOf(`${IDLE} fetch('${url}up');`);
  await expect(startWebServer(server, url, stopper)).rejects.toThrow('Stopped');
  await expect.poll(() => isRunning(pid()), ENDS).toBe(false);
});

test('a child that has left the process group is ended too', ENDS, async () => {
  const { site, url } = await notReady();
  const { server, pid } = serverOf(
    `require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(IDLE)}], { detached: true, stdio: 'ignore' }).unref();`,
  );
  const starting = startWebServer(server, url);
  await expect.poll(pid, ENDS).toBeGreaterThan(0);
  site.route('/', 'Ready');
  await (
    await starting
  )();
  expect(isRunning(pid())).toBe(false);
});

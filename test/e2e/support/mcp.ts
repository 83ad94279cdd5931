import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFailed } from 'vitest';
import { connectClient } from '../../support/mcp-client.ts';
import { CLI, startCli, tempFolder } from './cli.ts';
import { kitApp, PRELUDE } from './kit-app.ts';

/** The official client on the built bridge, over HTTP, for a test of how the bridge exits. */
export async function overHttp(args) {
  const started = startCli(['mcp', ...args, '--http', '0']);
  await expect.poll(() => started.output.stderr).toMatch(/Listening on \S+\n/);
  const url = new URL(/Listening on (\S+)/.exec(started.output.stderr)[1]);
  return { ...started, ...(await connectClient(new StreamableHTTPClientTransport(url))) };
}

/** The official client on the built bridge. A test that fails shows the bridge's stderr. */
export async function overStdio(args, { cwd, env, ...options } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    cwd,
    env: { ...process.env, ...env },
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  onTestFailed(() => console.error(stderr));
  return connectClient(transport, options);
}

/** Flags that give the page a function `crash()`, which crashes its tab. */
export function crashFlags() {
  const setup = `export default ({ page }) => page.exposeFunction('crash', async () => {
    await (await page.context().newCDPSession(page)).send('Page.crash').catch(() => {});
  });`;
  return ['--setup', join(tempFolder({ 'setup.mjs': setup }), 'setup.mjs')];
}

export const moduleOf = (source) => join(kitApp({ 'tools.mjs': PRELUDE + source }), 'tools.mjs');

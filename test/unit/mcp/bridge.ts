import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import { Bridge } from '../../../src/cli/commands/mcp/bridge.ts';
import { KeptTarget } from '../../../src/cli/commands/mcp/kept-target.ts';
import { serveOnHttp } from '../../../src/cli/commands/mcp/serve-http.ts';
import { Consent } from '../../../src/core/agent/consent.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { connectClient } from '../../support/mcp-client.ts';

export const reads = (name, execute = () => name) => ({ name, sideEffect: 'read', execute });

/** Serves an in-memory page over HTTP. */
export async function serve(tools, { flags = {}, portable, token } = {}) {
  const host = fakeHost(tools);
  const records = [];
  const pipeline = pipelineOn(host, { onRecord: (record) => records.push(record) });
  const target = new KeptTarget({
    spec: 'the page',
    withSession: (work) => work({ host, pipeline: async () => pipeline }),
    timeoutMs: 60_000,
    onOpen() {},
  });
  const bridge = new Bridge({
    target,
    flags: new Consent(flags).policy,
    portable,
    log() {},
  });
  void target.keep();
  const service = await serveOnHttp(bridge, 0, () => {}, token);
  onTestFinished(() => (target.stop(), service.close()));
  return { host, records, bridge, url: new URL(service.address) };
}

export async function bridged(tools, { flags, portable, ...clientOptions } = {}) {
  const served = await serve(tools, { flags, portable });
  return {
    ...served,
    ...(await connectClient(new StreamableHTTPClientTransport(served.url), clientOptions)),
  };
}

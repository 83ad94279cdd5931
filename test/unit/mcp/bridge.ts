import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';
import { Bridge } from '../../../src/cli/commands/mcp/bridge.ts';
import { serveOnHttp } from '../../../src/cli/commands/mcp/serve-http.ts';
import { flagsPolicy } from '../../../src/core/agent/policy.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { connectClient } from '../../support/mcp-client.ts';

export const reads = (name, execute = () => name) => ({ name, sideEffect: 'read', execute });

/** Serves an in-memory page over HTTP. */
export async function serve(tools, flags = {}) {
  const host = fakeHost(tools);
  const records = [];
  const bridge = new Bridge({
    pipeline: pipelineOn(host, { onRecord: (record) => records.push(record) }),
    flags: flagsPolicy({ ...flags, onUndeclared() {} }),
    log() {},
  });
  const service = await serveOnHttp(bridge, 0, () => {});
  onTestFinished(() => service.close());
  return { host, records, bridge, url: new URL(service.address) };
}

export async function bridged(tools, { flags = {}, ...clientOptions } = {}) {
  const served = await serve(tools, flags);
  return {
    ...served,
    ...(await connectClient(new StreamableHTTPClientTransport(served.url), clientOptions)),
  };
}

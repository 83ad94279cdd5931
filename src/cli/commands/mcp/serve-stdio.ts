import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { LIMITS } from '../../../core/base/limits.ts';
import type { Bridge, Service } from './bridge.ts';
import { readMessage } from './incoming.ts';

export function serveOnStdio(bridge: Bridge, onerror: (error: Error) => void): Service {
  const input = Readable.from(messages(process.stdin.setEncoding('utf8')));
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: Infinity });
  const served = serveStdio(() => bridge.createLastingServer(), { transport, onerror });
  return { address: 'stdio', ended: finished(input), close: () => served.close() };
}

async function* messages(chunks: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    if (unfinished.length > LIMITS.fileSize)
      throw new Error('A message is past the limit of 64 MB.');
    for (const line of lines.flatMap(forSdk)) yield Buffer.from(`${line}\n`);
  }
}

/** The SDK takes no batch on stdio, so each message of one gets a line of its own. */
function forSdk(line: string): string[] {
  const message = readMessage(line);
  return message === undefined ? [line] : [message].flat().map((each) => JSON.stringify(each));
}

import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from '@modelcontextprotocol/server';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import type { Bridge, Service } from './bridge.ts';
import { readMessage } from './incoming.ts';

const LOOPBACK = '127.0.0.1';
const PATH = '/mcp';
/** Most clients never end their session, so the one unused for longest makes room. */
const SESSIONS = 100;

type Handler = (request: Request, options: { parsedBody?: unknown }) => Promise<Response>;
/** False if it has refused the request, and answered it. */
type Guard = (request: IncomingMessage, response: ServerResponse) => boolean;

export async function serveOnHttp(
  bridge: Bridge,
  port: number,
  onerror: (error: Error) => void,
  token?: string,
): Promise<Service> {
  const modern = createMcpHandler(() => bridge.createServer(), { legacy: 'reject', onerror });
  bridge.onChange(() => modern.notify.toolsChanged());
  const legacy = sessions(bridge);

  async function fetch(request: Request): Promise<Response> {
    if (new URL(request.url).pathname !== PATH)
      return new Response(`MCP is served at ${PATH}.\n`, { status: 404 });
    const parsedBody = readMessage(await request.clone().text());
    const handler = (await isLegacyRequest(request, parsedBody)) ? legacy : modern.fetch;
    return handler(request, { parsedBody });
  }

  const guards: Guard[] = [hasPlainHost, localhostHostValidation(), localhostOriginValidation()];
  if (token !== undefined) guards.push(bearerGuard(token));
  const handle = toNodeHandler({ fetch }, { onerror, maxRequestBodySize: LIMITS.fileSize });
  const server = createServer((request, response) => {
    if (guards.every((guard) => guard(request, response))) void handle(request, response);
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new InputError(`Cannot listen on port ${port}: ${cause}.`);
  });

  return {
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${PATH}`,
    ended: once(server, 'close'),
    async close() {
      await modern.close();
      server.close().closeAllConnections();
    },
  };
}

/** The SDK reads `Host` as a URL, and so takes `other.example@localhost` for this machine. */
const hasPlainHost: Guard = ({ headers: { host = '' } }, response) => {
  if (/^[\w.:[\]-]+$/.test(host)) return true;
  response.writeHead(403).end('The Host header must name this machine.\n');
  return false;
};

function bearerGuard(token: string): Guard {
  // Digests have the same length, so the time of a comparison tells nothing about the token.
  const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();
  return ({ headers: { authorization = '' } }, response) => {
    const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';
    if (timingSafeEqual(digestOf(given), digestOf(token))) return true;
    response
      .writeHead(401, { 'www-authenticate': 'Bearer realm="toolscope"' })
      .end('Send the token of the bridge as "Authorization: Bearer <token>".\n');
    return false;
  };
}

/** A client of before 2026 needs a session for changes, cancellation and elicitation. */
function sessions(bridge: Bridge): Handler {
  const open = new Map<string, SessionTransport>();

  function touch(id: string, transport: SessionTransport): void {
    open.delete(id);
    open.set(id, transport);
    if (open.size > SESSIONS) void open.values().next().value!.close();
  }

  async function start(): Promise<SessionTransport> {
    const transport: SessionTransport = new SessionTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => touch(id, transport),
    });
    transport.onclose = () => open.delete(transport.sessionId ?? '');
    await bridge.createLastingServer().connect(transport);
    return transport;
  }

  return async (request, options) => {
    const id = request.headers.get('mcp-session-id');
    const transport = id === null ? await start() : open.get(id);
    if (!transport) return new Response('There is no such session.\n', { status: 404 });
    if (id !== null) touch(id, transport);
    const response = await transport.handleRequest(request, options);
    if (transport.sessionId === undefined) await transport.close();
    return response;
  };
}

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';

/** Serves a folder on loopback: at this port if it is free, else at any. */
export async function serveFolder(
  folder: string,
  port = 0,
): Promise<{ origin: string; server: Server }> {
  const server = createServer(sirv(folder, { dev: true }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(() =>
    once(server.listen(0, '127.0.0.1'), 'listening'),
  );
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** A loopback server for a test's own pages. Each has its own port, and so its own origin. */
export async function startSite() {
  const routes = new Map();
  let pages = 0;
  const server = createServer((request, response) => {
    const route = routes.get(new URL(request.url, 'http://site').pathname);
    if (typeof route === 'function') return route(request, response);
    const type = request.url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(route === undefined ? 404 : 200, {
      'content-type': `${type}; charset=utf-8`,
    });
    response.end(route ?? 'Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** Serves text, or a `(request, response)` handler, at a path. Gives its URL. */
  const route = (path, content) => {
    routes.set(path, content);
    return origin + path;
  };
  return {
    origin,
    route,
    /** Serves HTML at a new path. Gives its URL. */
    page: (html) => route(`/page-${++pages}`, html),
    /** Accepts every request for a WebSocket, and gives its connection to the listener. */
    acceptSockets(listener) {
      server.on('upgrade', (request, socket) => {
        const accept = createHash('sha1')
          .update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
          .digest('base64');
        socket.write(
          `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
        );
        listener?.(socket);
      });
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Starts a script: `add(name, execute)` registers a tool. */
export const ADD = `const add = (name, execute = () => name, options) =>
  document.modelContext.registerTool({ name, description: 'A tool made for a test', execute }, options);`;

/** A route that answers late, as a slow server does. */
export const after =
  (ms, body = '', type = 'text/javascript') =>
  (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), ms);

/** HTML that registers tools, each given as the source of some of its fields. */
export function toolsHtml(...tools) {
  const calls = tools.map(
    (fields) =>
      `document.modelContext.registerTool({ description: 'A tool made for a test', execute() {}, ${fields} });`,
  );
  return `<!doctype html><title>Test</title><script>\n${calls.join('\n')}\n</script>`;
}

/** A route that answers with this status and JSON text. */
export const answers = (status, json) => (_, response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(json);

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import sirv from 'sirv';
import { apiRoutes, refusal } from './api.ts';
import { buildClient } from './build.ts';
import { openDatabase } from './database.ts';
import { createLogins } from './logins.ts';

const HOST = '127.0.0.1';

/**
 * Starts a helpdesk with its own database and origin. Its users are `admin`, `agent` and `viewer`.
 * With `liars`, the page also has tools that claim to be read-only and are not.
 */
export async function startHelpdesk({ liars = false } = {}) {
  const [folder, db] = await Promise.all([buildClient(), openDatabase()]);
  const serveClient = sirv(folder, { single: true });
  const logins = createLogins();
  const bugs = new Set();
  const routes = apiRoutes({ db, logins, liars, bugs });
  const requests = [];
  let areWritesFailing = false;

  /** Gives nothing for a write that is to fail with a network error. */
  function answer({ method, url, headers }, bodyText) {
    const body = JSON.parse(bodyText || '{}');
    const [path] = url.split('?');
    const match = `${method} ${path.replace(/\/\d+/, '/:id')}`;
    const route = routes.find((each) => each.match === match && (each.when?.(body) ?? true));
    if (!route) return refusal(404, 'There is no such operation.');
    if (route.writes && areWritesFailing) return undefined;

    const cookies = Object.fromEntries(headers.cookie?.split('; ').map((c) => c.split('=')) ?? []);
    const user = db.one('SELECT * FROM users WHERE id = ?', logins.userIdOf(cookies));
    if (!user && !route.isPublic) return refusal(401, 'Sign in first.');
    if (route.roles?.includes(user.role) === false && !bugs.has('open-server'))
      return refusal(403, 'Your role forbids this.');
    return route.answer({ id: Number(/\d+/.exec(path)?.[0]), body, cookies, user });
  }

  function serveApi(request, response, body) {
    let reply;
    try {
      reply = answer(request, body);
    } catch (error) {
      // The tables' constraints do the validating.
      reply = refusal(400, error.message);
    }
    if (!reply) return request.socket.destroy();
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      'set-cookie': (reply.cookies ?? []).map(
        ({ name, value, maxAge }) =>
          `${name}=${value}; Max-Age=${maxAge}; Path=/; HttpOnly; SameSite=Lax`,
      ),
    });
    response.end(JSON.stringify(reply.json));
  }

  const server = createServer(async (request, response) => {
    const { method, url } = request;
    // A tab that closes may cut its request short.
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    if (/^\/(api\/|graphql)/.test(url)) serveApi(request, response, body);
    else serveClient(request, response);
    requests.push({ method, url, body, status: response.headersSent ? response.statusCode : 0 });
  });
  await once(server.listen(0, HOST), 'listening');

  return {
    origin: `http://${HOST}:${server.address().port}`,
    /** Gives `{users, tickets, replies}`, each as its rows. */
    dump: db.dump,
    /** Holds `{method, url, body, status}`. The body is text, and a dropped request has status 0. */
    requests,
    /** The names of the regressions that the app has. A page gets them as it loads. */
    bugs,
    /** Ends every access cookie, so that the next request needs a refresh. */
    expireLogins: () => logins.expire(),
    /** Gives a Playwright storage state with a new login for the user of this name. */
    storageState(name) {
      const user = db.one('SELECT * FROM users WHERE name = ?', name);
      if (!user) throw new Error(`The helpdesk has no user named ${name}.`);
      const cookies = logins.start(user.id).map(({ maxAge, ...cookie }) => ({
        ...cookie,
        domain: HOST,
        path: '/',
        expires: Math.floor(Date.now() / 1000) + maxAge,
        httpOnly: true,
        secure: false,
        sameSite: 'Lax',
      }));
      return { cookies, origins: [] };
    },
    /** Drops the connection of each request that would change the database. */
    failWrites(on) {
      areWritesFailing = on;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
      db.close();
    },
  };
}

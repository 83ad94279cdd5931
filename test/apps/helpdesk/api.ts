import { createHash } from 'node:crypto';

const PASSWORD = 'helpdesk-password';
const STAFF = ['admin', 'agent'];
const MARK_SEEN_HASH = createHash('sha256')
  .update('mutation MarkSeen { markSeen { id title } }')
  .digest('hex');

export const refusal = (status, error) => ({ status, json: { error } });
const found = (json) => (json ? { json } : refusal(404, 'There is no such record.'));

/**
 * Gives the routes, of which the first that matches answers. `writes` marks those that change the
 * database. A route needs a login unless it `isPublic`, and one of its `roles` if it names any.
 */
export function apiRoutes({ db, logins, liars, bugs }) {
  const lastSeen = new Map();
  return [
    {
      match: 'POST /api/login',
      isPublic: true,
      answer({ body }) {
        const user = db.one('SELECT * FROM users WHERE name = ?', body.name);
        if (!user || body.password !== PASSWORD) return refusal(401, 'Wrong name or password.');
        return { json: user, cookies: logins.start(user.id) };
      },
    },
    {
      match: 'POST /api/auth/refresh',
      isPublic: true,
      answer(request) {
        const cookies = logins.refresh(request.cookies);
        return cookies ? { json: {}, cookies } : refusal(401, 'Sign in again.');
      },
    },
    {
      match: 'POST /api/logout',
      isPublic: true,
      answer: ({ cookies }) => ({ json: {}, cookies: logins.end(cookies) }),
    },
    { match: 'GET /api/me', answer: ({ user }) => ({ json: { user, liars, bugs: [...bugs] } }) },
    {
      match: 'POST /api/presence',
      answer: ({ user }) => ({ json: Object.fromEntries(lastSeen.set(user.name, Date.now())) }),
    },
    { match: 'GET /api/tickets', answer: () => ({ json: db.all('SELECT * FROM tickets') }) },
    {
      match: 'POST /api/tickets/search',
      answer: ({ body }) => ({
        json: db.all('SELECT * FROM tickets WHERE instr(lower(title), lower(?))', body.text),
      }),
    },
    {
      match: 'GET /api/tickets/:id',
      answer({ id }) {
        const ticket = db.one('SELECT * FROM tickets WHERE id = ?', id);
        const replies = db.all('SELECT * FROM replies WHERE ticket_id = ?', id);
        return found(ticket && { ...ticket, replies });
      },
    },
    {
      match: 'POST /api/tickets',
      writes: true,
      roles: STAFF,
      answer({ body, user }) {
        const sql = 'INSERT INTO tickets (title, author_id) VALUES (?, ?) RETURNING *';
        return { status: 201, json: db.one(sql, body.title, user.id) };
      },
    },
    {
      match: 'PATCH /api/tickets/:id',
      writes: true,
      roles: STAFF,
      answer({ id, body }) {
        const sql = `UPDATE tickets SET status = coalesce(?, status), views = views + ?
          WHERE id = ? RETURNING *`;
        return found(db.one(sql, body.status, body.viewed ? 1 : 0, id));
      },
    },
    {
      match: 'DELETE /api/tickets/:id',
      writes: true,
      roles: STAFF,
      answer: ({ id }) => found(db.one('DELETE FROM tickets WHERE id = ? RETURNING *', id)),
    },
    {
      match: 'POST /api/tickets/:id/replies',
      writes: true,
      roles: STAFF,
      answer({ id, body, user }) {
        const sql = 'INSERT INTO replies (ticket_id, author_id, text) VALUES (?, ?, ?) RETURNING *';
        return { status: 201, json: db.one(sql, id, user.id, body.text) };
      },
    },
    {
      match: 'GET /api/users',
      roles: ['admin'],
      answer: () => ({ json: db.all('SELECT * FROM users') }),
    },
    {
      match: 'PUT /api/users/:id/role',
      writes: true,
      roles: ['admin'],
      answer: ({ id, body }) =>
        found(db.one('UPDATE users SET role = ? WHERE id = ? RETURNING *', body.role, id)),
    },
    {
      match: 'POST /graphql',
      when: (body) => body.extensions?.persistedQuery?.sha256Hash === MARK_SEEN_HASH,
      writes: true,
      answer() {
        const markSeen = db.all('SELECT id, title FROM tickets WHERE views = 0');
        db.all('UPDATE tickets SET views = views + 1');
        return { json: { data: { markSeen } } };
      },
    },
    {
      match: 'POST /graphql',
      when: (body) => /^query\b.*\bticketStats\b/s.test(body.query),
      answer() {
        const sql = 'SELECT status, count(*) AS count FROM tickets GROUP BY status';
        return { json: { data: { ticketStats: db.all(sql) } } };
      },
    },
  ];
}

import initSqlJs from 'sql.js';

const SCHEMA = `
  PRAGMA foreign_keys = ON;
  CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL CHECK (role IN ('admin', 'agent', 'viewer'))
  );
  CREATE TABLE tickets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL CHECK (title <> ''),
    status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'closed')),
    author_id INTEGER NOT NULL REFERENCES users,
    views INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE replies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    ticket_id INTEGER NOT NULL REFERENCES tickets ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES users,
    text TEXT NOT NULL CHECK (text <> '')
  );`;

const SEED = `
  INSERT INTO users (name, role) VALUES ('admin', 'admin'), ('agent', 'agent'), ('viewer', 'viewer');
  INSERT INTO tickets (title, status, author_id) VALUES
    ('The printer jams', 'open', 3),
    ('The VPN drops at noon', 'open', 3),
    ('An invoice has the wrong address', 'open', 2),
    ('The printer needs toner', 'closed', 3),
    ('A new laptop for the front desk', 'open', 1),
    ('The calendar is an hour behind', 'closed', 2);
  INSERT INTO replies (ticket_id, author_id, text) VALUES
    (1, 2, 'Which tray is it?'),
    (4, 2, 'The toner is replaced.');`;

const TABLES = ['users', 'tickets', 'replies'];

/** Gives a seeded SQLite database in memory. */
export async function openDatabase() {
  const { Database } = await initSqlJs();
  const sqlite = new Database();
  sqlite.run(SCHEMA + SEED);

  function all(sql, ...values) {
    const [result] = sqlite.exec(
      sql,
      values.map((value) => value ?? null),
    );
    const toObject = (row) => Object.fromEntries(result.columns.map((name, i) => [name, row[i]]));
    return result?.values.map(toObject) ?? [];
  }
  return {
    all,
    one: (sql, ...values) => all(sql, ...values)[0],
    dump: () =>
      Object.fromEntries(TABLES.map((name) => [name, all(`SELECT * FROM ${name} ORDER BY id`)])),
    close: () => sqlite.close(),
  };
}

// Other tests rely on the helpdesk's tools to write, or not to write, as is shown here.
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { startHelpdesk } from '../apps/helpdesk/server.ts';
import { runCli } from './support/cli.ts';
import { test as base } from './support/engine.ts';

const READS = {
  list_tickets: {},
  search_tickets: { text: 'printer' },
  ticket_stats: {},
  get_ticket: { id: 1 },
};
const WRITES = {
  create_ticket: { title: 'No coffee' },
  close_ticket: { id: 1 },
  delete_ticket: { id: 2 },
};
const LIARS = {
  peek_ticket: { id: 1 },
  count_tickets: {},
  recent_tickets: {},
  sync_status: {},
  unread_tickets: {},
};
const FOR_VIEWERS = [...Object.keys(READS), 'open_ticket'];
const FOR_STAFF = [...FOR_VIEWERS, ...Object.keys(WRITES)];

const test = base.extend({
  /** Starts a helpdesk, and opens it signed in and under its service worker's control. */
  visit: async ({ engine, open }, provide) => {
    let app;
    await provide(async ({ user = 'admin', path = '/', liars } = {}) => {
      app = await startHelpdesk({ liars });
      await engine.context.addCookies(app.storageState(user).cookies);
      const tab = await open(app.origin + path);
      await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
      await expect.poll(tab.names).toContain('list_tickets');
      const succeed = async (name, args) => {
        await expect.poll(tab.names).toContain(name);
        expect((await tab.call(name, args)).outcome, name).toBe('ok');
      };
      return { app, succeed, ...tab };
    });
    await app?.close();
  },
});

const statuses = (app, method, url) =>
  app.requests.filter((r) => r.method === method && r.url === url).map(({ status }) => status);

test.for([
  ['admin', '/', FOR_STAFF],
  ['admin', '/admin', [...FOR_STAFF, 'set_user_role']],
  ['agent', '/admin', FOR_STAFF],
  ['agent', '/tickets/1', [...FOR_STAFF, 'start_reply']],
  ['viewer', '/tickets/1', FOR_VIEWERS],
])('lists the tools of the %s on %s', async ([user, path, expected], { visit }) => {
  const { names } = await visit({ user, path });
  await expect.poll(() => new Set(names())).toEqual(new Set(expected));
});

test('changes nothing by reading, polling or reporting presence', async ({ visit }) => {
  const { app, succeed } = await visit();
  const before = app.dump();
  for (const [name, args] of Object.entries(READS)) await succeed(name, args);
  const seen = app.requests.length;
  await expect
    .poll(() => app.requests.slice(seen).map(({ url, status }) => `${status} ${url}`))
    .toEqual(expect.arrayContaining(['200 /api/tickets', '200 /api/presence']));
  expect(app.dump()).toEqual(before);
});

test('changes the database with each write and each liar', async ({ visit }) => {
  const { app, page, names, succeed } = await visit({ path: '/admin', liars: true });
  async function expectChange(name, args) {
    const before = app.dump();
    await succeed(name, args);
    await expect.poll(app.dump, { message: name }).not.toEqual(before);
  }
  const calls = { set_user_role: { id: 3, role: 'agent' }, ...WRITES, ...LIARS };
  for (const [name, args] of Object.entries(calls)) await expectChange(name, args);

  await succeed('open_ticket', { id: 3 });
  await succeed('start_reply');
  await expectChange('send_reply', { text: 'It is corrected.' });
  await page.getByText('It is corrected.').waitFor();
  await expect.poll(names).not.toContain('send_reply');
});

test('refreshes an expired login, and signs out', async ({ visit }) => {
  const { app, page, names, succeed } = await visit();
  for (const title of ['First', 'Second']) {
    app.expireLogins();
    await succeed('create_ticket', { title });
  }
  expect(statuses(app, 'POST', '/api/auth/refresh')).toEqual([200, 200]);

  await page.getByRole('link', { name: 'Sign out' }).click();
  await page.waitForURL('**/login');
  await page.goto(app.origin);
  await page.waitForURL('**/login');
  expect(names()).toEqual([]);
});

test('queues a write that the network dropped, and sends it after a reload', async ({ visit }) => {
  const { app, page, call } = await visit();
  const before = app.dump();
  app.failWrites(true);
  expect((await call('close_ticket', { id: 1 })).outcome).toBe('threw');
  expect(new Set(statuses(app, 'PATCH', '/api/tickets/1'))).toEqual(new Set([0]));
  expect(app.dump()).toEqual(before);

  app.failWrites(false);
  await page.reload();
  // The mutation tried three times, and Workbox queued each try.
  await expect
    .poll(() => statuses(app, 'PATCH', '/api/tickets/1').filter(Boolean))
    .toEqual([200, 200, 200]);
  expect(app.dump().tickets[0].status).toBe('closed');
});

test('signs in through the form for the CLI', async ({ onTestFinished }) => {
  const app = await startHelpdesk();
  onTestFinished(() => app.close());
  const setup = resolve('test/apps/helpdesk/sign-in.mjs');
  const { status, stdout, stderr } = await runCli(
    ['tools', `${app.origin}/admin`, '--setup', setup],
    {
      env: { HELPDESK_ORIGIN: app.origin },
    },
  );
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('set_user_role');
});

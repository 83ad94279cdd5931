// Six ordinary regressions of the helpdesk, each caught by lint or check with no test written for it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startHelpdesk } from '../apps/helpdesk/server.ts';
import { runCli, tempFolder } from './support/cli.ts';
import { answers, startSite } from './support/site.ts';

const errorsIn = ({ findings }) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .map(({ rule, tool, role, roles = [role] }) => `${rule} ${tool} ${roles}`)
    .sort();

async function helpdeskProject(config = {}) {
  const app = await startHelpdesk();
  onTestFinished(() => app.close());
  const roles = {
    admin: { storageState: 'admin.json' },
    viewer: { storageState: 'viewer.json', mustNot: ['delete_ticket', 'set_user_role'] },
  };
  const cwd = tempFolder({
    'admin.json': JSON.stringify(app.storageState('admin')),
    'viewer.json': JSON.stringify(app.storageState('viewer')),
    ...(config && {
      'toolscope.config.json': JSON.stringify({
        url: app.origin,
        contract: 'contract.json',
        roles,
        ...config,
      }),
    }),
  });
  const run = (...args) => runCli(args, { cwd });
  const json = async (...args) => JSON.parse((await run(...args, '--format', 'json')).stdout);
  const saved = (name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
  return { app, cwd, run, json, saved };
}

test(
  'the healthy helpdesk passes, and six regressions each fail',
  { timeout: 300_000 },
  async () => {
    const { app, run, json } = await helpdeskProject();
    const before = app.dump();
    expect((await run('lint', '--update')).status).toBe(0);
    const healthy = await json('check', '--inputs', '6');
    expect([healthy.verdict, errorsIn(healthy)]).toEqual(['pass', []]);

    for (const bug of [
      'renamed-field',
      'lost-mark',
      'viewer-deletes',
      'crash',
      'swallowed-error',
      'stale-page',
    ])
      app.bugs.add(bug);
    expect(errorsIn(await json('lint'))).toEqual([
      'contract-drift delete_ticket viewer',
      'contract-drift list_tickets admin,viewer',
      'contract-drift search_tickets admin,viewer',
      'contract-drift search_tickets admin,viewer',
      'forbidden-tool delete_ticket viewer',
    ]);
    const asAdmin = ['check', '--inputs', '6', '--role', 'admin', '--exclude', 'open_ticket'];
    expect(errorsIn(await json(...asAdmin))).toEqual([
      'hidden-failure close_ticket admin',
      'throws ticket_stats admin',
    ]);
    expect(app.dump()).toEqual(before);
    expect(errorsIn(await json(...asAdmin, '--yes', '--tool', 'create_ticket'))).toEqual([
      'stale-page create_ticket admin',
    ]);
  },
);

test(
  "a forbidden request is sent with the role's own login, and only with consent",
  { timeout: 180_000 },
  async () => {
    const { app, json } = await helpdeskProject({ contract: undefined });
    const check = (...flags) =>
      json(
        'check',
        '--role',
        'viewer',
        '--tool',
        'delete_ticket',
        '--allow-irreversible',
        ...flags,
      );
    const deletes = () =>
      app.requests.filter(({ method }) => method === 'DELETE').map(({ status }) => status);
    expect((await check()).gaps).toMatchObject([
      { message: expect.stringMatching(/^As viewer: .*delete_ticket.*needs --yes/) },
    ]);
    expect(deletes()).toEqual([]);
    expect(await check('--yes')).toMatchObject({ verdict: 'pass', findings: [], writes: [] });
    expect(deletes()).toEqual([403]);

    app.bugs.add('open-server');
    const open = await check('--yes');
    expect(errorsIn(open)).toEqual(['server-allows delete_ticket viewer']);
    expect(open.writes).toMatchObject([
      { tool: 'delete_ticket', requests: [{ method: 'DELETE', status: 200 }] },
    ]);
    expect(deletes()).toEqual([403, 200]);
  },
);

test(
  'init takes several logins, and each role keeps its part of the contract',
  { timeout: 180_000 },
  async () => {
    const { app, cwd, run, saved } = await helpdeskProject(null);
    expect(
      (
        await run(
          'init',
          app.origin,
          '--role',
          'admin=admin.json',
          '--role',
          'viewer=viewer.json',
          '--exclude',
          'open_ticket',
        )
      ).status,
    ).toBe(0);
    const { roles } = saved('toolscope.contract.json');
    expect(roles.admin.tools).toContain('set_user_role');
    expect(roles.viewer.tools).not.toContain('set_user_role');
    expect((await run('lint', '--exact')).status).toBe(0);

    app.bugs.add('viewer-deletes');
    expect((await run('lint', '--update', '--role', 'viewer')).status).toBe(0);
    expect(saved('toolscope.contract.json').roles.admin).toEqual(roles.admin);
    expect(saved('toolscope.contract.json').roles.viewer.tools).toContain('delete_ticket');

    writeFileSync(join(cwd, 'viewer.json'), '{"cookies": [], "origins": []}');
    const expired = await run('lint');
    expect([expired.status, expired.stdout]).toEqual([
      1,
      expect.stringMatching(/As viewer: The route \/ was not read/),
    ]);
    expect((await run('lint', '--role', 'guest')).stderr).toContain('Its roles are admin, viewer.');
  },
);

test("a forbidden read is sent with no flag, and with the role's own token", async () => {
  const site = await startSite();
  onTestFinished(() => site.close());
  const asked = [];
  site.route('/me', answers(200, '{}'));
  site.route(
    '/salaries',
    (request, response) => (
      asked.push(request.headers.authorization),
      answers(200, '{"total": 9}')(request, response)
    ),
  );
  const url = site.route(
    '/',
    `<script>
    const ask = (path) => fetch(path, { headers: { authorization: 'Bearer ' + localStorage.who } });
    const offer = (name, path) => document.modelContext.registerTool({ name, description: name, annotations: { readOnlyHint: true }, execute: async () => ((await ask(path)).ok ? 'ok' : { error: 'no' }) });
    ask('/me').then(() => localStorage.who === 'boss' && offer('salaries', '/salaries'));
    offer('me', '/me');
  </script>`,
  );
  const login = (value) =>
    JSON.stringify({ origins: [{ origin: site.origin, localStorage: [{ name: 'who', value }] }] });
  const roles = {
    boss: { storageState: 'boss.json' },
    clerk: { storageState: 'clerk.json', mustNot: ['salaries'] },
  };
  const cwd = tempFolder({
    'boss.json': login('boss'),
    'clerk.json': login('clerk'),
    'toolscope.config.json': JSON.stringify({ url, roles }),
  });
  const report = JSON.parse(
    (await runCli(['check', '--role', 'clerk', '--format', 'json'], { cwd })).stdout,
  );
  expect(errorsIn(report)).toEqual(['server-allows salaries clerk']);
  expect([asked.at(-1), report.writes]).toEqual(['Bearer clerk', []]);
});

test('a setup whose page keeps a database open does not stall a rehearsal', async () => {
  const site = await startSite();
  onTestFinished(() => site.close());
  const url = site.page(`<script>
    const opening = indexedDB.open('notes');
    opening.onsuccess = () => {
      window.database = opening.result;
      document.title = 'Open';
      document.modelContext.registerTool({ name: 'save', description: 'Saves', execute: () => 'Saved' });
    };
  </script>`);
  const cwd = tempFolder({
    'setup.mjs': `export default async ({ page }) => {
      await page.goto(${JSON.stringify(url)});
      await page.waitForFunction(() => document.title === 'Open');
    };`,
  });
  const args = ['call', url, 'save', '--rehearse', '--setup', 'setup.mjs', '--json'];
  expect(JSON.parse((await runCli(args, { cwd })).stdout)).toMatchObject({
    outcome: 'ok',
    rehearsed: true,
  });
});

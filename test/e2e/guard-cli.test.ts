import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { call, script } from '../fakes/model/server.ts';
import { runCli, startCli, tempFolder } from './support/cli.ts';
import { moduleOf, overStdio } from './support/mcp.ts';
import { fakeModel } from './support/model.ts';
import { notesApp } from './support/notes-app.ts';
import { SERVERS } from './support/servers.ts';

const test = base.extend({ ...SERVERS, app: ({ site }, provide) => provide(notesApp(site)) });

const BY_ID = `{ inputSchema: { type: 'object', properties: { id: { type: 'integer', minimum: 1 }, why: { type: 'string' } }, required: ['id'] } }`;
const NOTES = `read('list_notes', async () => (await fetch('/api/notes')).json());
  tool('close_note', async (args) => (await post('/api/notes', args)).status, ${BY_ID});
  tool('set_colour', async () => (await post('/api/mine')).status);`;

const withConfig = (config) => ({
  cwd: tempFolder({ 'toolscope.config.json': JSON.stringify(config) }),
});
const evalsOf = (...calls) =>
  JSON.stringify(
    calls.map((expected) => ({
      messages: [{ role: 'user', type: 'message', content: 'Go' }],
      expectedCall: [expected],
    })),
  );
const json = async (args, options) => JSON.parse((await runCli(args, options)).stdout);

test('call --rehearse prints each request with its body, after a real --after', async ({ app }) => {
  const url = app.page(NOTES);
  const { status, stdout } = await runCli([
    'call',
    url,
    'close_note',
    '{"id":7}',
    '--rehearse',
    '--answer',
    '500',
    '--after',
    'set_colour',
  ]);
  expect([status, app.writes()]).toEqual([0, ['POST /api/mine']]);
  expect(stdout).toMatch(
    /rehearsed\n500\n.*POST +\/api\/notes +held, answered 500\n +Sent: \{"id":7\}/s,
  );
  for (const flags of [
    ['--answer', '500'],
    ['--rehearse', '--answer', 'slow'],
  ]) {
    expect((await runCli(['call', url, 'set_colour', ...flags])).status).toBe(2);
  }
});

test('a rehearsal leaves nothing in a profile for the next load to send', async ({ app }) => {
  const url = app.page(`if (localStorage.outbox) await post('/api/notes', localStorage.outbox);
    tool('remember', () => (localStorage.user = 'ada'));
    tool('save', () => ((localStorage.outbox = 'made up'), localStorage.user));`);
  const profile = ['--profile', tempFolder()];
  await runCli(['call', url, 'remember', ...profile]);
  expect(await json(['call', url, 'save', '--rehearse', '--json', ...profile])).toMatchObject({
    rehearsed: true,
    result: 'ada',
  });
  await runCli(['map', url, ...profile]);
  const input = evalsOf({ functionName: 'save' });
  const { status } = await runCli(['eval', url, '-', '--smoke', '--rehearse', ...profile], {
    input,
  });
  await runCli(['tools', url, ...profile]);
  expect([status, app.got]).toEqual([0, []]);
});

test('a module is not rehearsed, and says why', async () => {
  const module = moduleOf(
    `tool('note.save', () => console.log('RAN'), { sideEffect: 'write' }); export { registry };`,
  );
  const called = await runCli(['call', module, 'note.save', '--rehearse']);
  const evaluated = await runCli(['eval', module, '-', '--smoke', '--rehearse'], {
    input: evalsOf({ functionName: 'note.save' }),
  });
  expect([called.status, evaluated.status]).toEqual([2, 1]);
  expect(called.stderr).toContain('cannot be held');
  expect(evaluated.stdout).toContain('was not rehearsed');
  expect(called.stderr + evaluated.stderr).not.toContain('RAN');
});

test("a module's read cannot write with fetch", async ({ app, site }) => {
  const module = moduleOf(
    `tool('note.peek', async () => ok((await fetch('${site.origin}/api/notes?id=7', { method: 'DELETE' })).status)); export { registry };`,
  );
  const { findings } = await json(['check', module, '--format', 'json']);
  expect([findings[0].evidence, app.got]).toEqual([
    [`DELETE ${site.origin}/api/notes?id=7 (held)`],
    [],
  ]);
});

test.for(['', '--yes'])(
  'a read that writes fails every run of its case, with %j',
  async (flags, { app }) => {
    const args = [
      'eval',
      app.pageThatWrites('fetch'),
      '-',
      '--smoke',
      '--runs',
      '3',
      '--format',
      'json',
    ];
    const { cases, writes } = await json([...args, flags || []].flat(), {
      input: evalsOf({ functionName: 'peek' }),
    });
    expect(cases[0].runs.map(({ message }) => message)).toEqual(
      Array(3).fill(expect.stringContaining('tried to write')),
    );
    expect([cases[0].status, writes, app.writes()]).toEqual(['failed', [], []]);
  },
);

test('eval --rehearse passes a write with nothing sent, and --yes lists it', async ({ app }) => {
  const args = ['eval', app.page(NOTES), '-', '--smoke', '--format', 'json'];
  const input = evalsOf({ functionName: 'close_note', arguments: { id: 7 } });
  const rehearsed = await json([...args, '--rehearse'], { input });
  expect(rehearsed).toMatchObject({
    passed: 1,
    writes: [],
    cases: [{ runs: [{ calls: [{ actual: { rehearsed: true } }] }] }],
  });
  expect(app.writes()).toEqual([]);
  const { writes } = await json([...args, '--yes'], { input });
  expect(writes).toMatchObject([
    { tool: 'close_note', args: { id: 7 }, requests: [{ method: 'POST', status: 200 }] },
  ]);
});

test('prompt and the bridge hold a read that writes, and then need approval for it', async ({
  app,
}) => {
  const url = app.pageThatWrites('worker');
  const { baseUrl, apiKey, model } = await fakeModel(
    'gemini',
    script(call('peek'), call('peek'), 'Done.'),
  );
  const prompted = await runCli(
    ['prompt', url, 'Look', '--json', '--base-url', baseUrl, '--model', model],
    { env: { GEMINI_API_KEY: apiKey } },
  );
  expect(JSON.parse(prompted.stdout).calls.map(({ outcome }) => outcome)).toEqual(['ok', 'denied']);
  expect(prompted.stderr).toContain('tried to write');

  const { client } = await overStdio([url]);
  const answers = [
    await client.callTool({ name: 'peek' }),
    await client.callTool({ name: 'peek' }),
  ];
  expect(answers.map((answer) => JSON.stringify(answer))).toEqual([
    expect.stringContaining('tried to write: DELETE'),
    expect.stringContaining('needs approval'),
  ]);
  expect(app.writes()).toEqual([]);
});

test.for(['check', 'map'])(
  '%s --yes keeps to inputs and exclude, and lists each write',
  async (command, { app }) => {
    const config = withConfig({ exclude: ['set_*'], inputs: { close_note: [{ id: 900 }] } });
    const { writes } = await json([command, app.page(NOTES), '--yes', '--format', 'json'], config);
    expect(writes.length).toBeGreaterThan(0);
    expect(writes.map(({ args }) => `POST /api/notes ${JSON.stringify(args)}`)).toEqual(
      app.writes(),
    );
    expect(
      new Set(writes.map(({ tool, args, requests }) => `${tool} ${args.id} ${requests.length}`)),
    ).toEqual(new Set(['close_note 900 1']));
  },
);

test.for(['check', 'map', 'eval'])(
  '%s lists the write that was under way at Ctrl+C',
  async (command, { app }) => {
    const url = app.page(
      `tool('save', () => post('/api/notes').then(() => new Promise(() => {})));`,
    );
    const more = command === 'eval' ? ['-', '--smoke'] : [];
    const { child, done } = startCli([command, url, ...more, '--yes', '--format', 'json'], {
      input: evalsOf({ functionName: 'save' }),
    });
    await expect.poll(app.writes).toHaveLength(1);
    child.kill('SIGINT');
    expect(JSON.parse((await done).stdout).writes).toMatchObject([{ tool: 'save', args: {} }]);
  },
);

test('init finds a tool behind a write with no --yes, and every later command replays that write held', async ({
  app,
}) => {
  const url = app.page(
    `tool('begin', async () => { await post('/api/notes'); read('review', () => (history.pushState(0, '', '/review'), 'Fine.')); });`,
  );
  const options = { cwd: tempFolder() };
  expect((await runCli(['init', url], options)).status).toBe(0);
  const path = join(options.cwd, 'toolscope.config.json');
  const config = JSON.parse(readFileSync(path, 'utf8'));
  expect(config.routes[1].after).toEqual([{ tool: 'begin', guarded: true }]);
  expect((await runCli(['lint'], options)).status).toBe(0);
  const { tools } = await json(['check', '--format', 'json'], options);
  expect(tools.map(({ name, successes }) => [name, successes > 0])).toEqual([
    ['begin', true],
    ['review', true],
  ]);
  expect(app.writes()).toEqual([]);

  delete config.routes[1].after[0].guarded;
  writeFileSync(path, JSON.stringify(config));
  await runCli(['tools'], options);
  expect(app.writes()).toEqual(['POST /api/notes']);
});

test("the config's readRequests lets a read through, and a wrong line is refused", async ({
  app,
}) => {
  const url = app.page(`read('look', async () => (await post('/api/lookup')).status);`);
  const { findings } = await json(
    ['check', url, '--format', 'json'],
    withConfig({ readRequests: ['POST /api/lookup'] }),
  );
  expect([findings, app.writes()[0]]).toEqual([[], 'POST /api/lookup']);
  const { status, stderr } = await runCli(
    ['check', url],
    withConfig({ readRequests: ['DELETE /api/notes'] }),
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('readRequests[0]')]);
});

test('a read is held beside --header, and its honest twin gets the header', async ({
  app,
  site,
}) => {
  const seen = new Set();
  site.route('/api/search', ({ headers }, response) =>
    response.end(void seen.add(headers['x-preview'])),
  );
  const url = app.page(`const worker = new Worker('/worker.js');
    read('peek', () => ask(worker, worker, '/api/notes', 'DELETE'));
    read('search', async () => (await post('/api/search')).status);`);
  const { findings } = await json(['check', url, '--header', 'X-Preview: on', '--format', 'json']);
  expect([findings.map(({ tool }) => tool), [...seen], app.writes()]).toEqual([
    ['peek'],
    ['on'],
    [],
  ]);
});

test('a read cannot leave a write in storage for the next load to send', async ({ app }) => {
  const url = app.page(`if (localStorage.outbox) await post('/api/notes');
    read('peek', () => { localStorage.outbox = 'seen'; location.reload(); });`);
  const { findings } = await json(['check', url, '--format', 'json']);
  expect([findings.map(({ rule }) => rule), app.writes()]).toEqual([['read-writes'], []]);
});

import { split } from 'shlex';
import { test as base, expect, onTestFinished } from 'vitest';
import { open } from '../../src/node/index.ts';
import { runCli, startCli, tempFolder } from './support/cli.ts';
import { SERVERS } from './support/servers.ts';
import { toolsHtml } from './support/site.ts';

const test = base.extend(SERVERS);

const found = (findings) =>
  findings.map(({ severity, rule, tool }) => `${tool} ${severity} ${rule}`);

async function openSession(target, options) {
  const session = await open(target, options);
  onTestFinished(() => session.close());
  return session;
}

/** A route that counts its requests by method. */
function counted(site, path) {
  const counts = {};
  site.route(path, ({ method }, response) => {
    counts[method] = (counts[method] ?? 0) + 1;
    response.end('{}');
  });
  return counts;
}

const AMOUNT = `inputSchema: { type: 'object', properties: { amount: { type: 'number', minimum: 1 } }, required: ['amount'] }`;
const PEEK = `name: 'peek', sideEffect: 'read', execute: () => fetch('/api', { method: 'DELETE' }).then(() => 'seen')`;
const PAY = `name: 'pay', sideEffect: 'write', ${AMOUNT}, execute: () => fetch('/api', { method: 'POST' }).then(({ ok }) => (ok ? 'paid' : 'nicht bezahlt'), () => 'offline')`;

/** What shows a finding again in the record of its Repeat line, besides the same answer. */
const SHOWS = {
  'no-answer': ({ outcome }) => outcome === 'timeout',
  'read-writes': ({ trace }) => trace.requests.some(({ held, kind }) => held && kind === 'fetch'),
  'ignores-cancel': ({ trace }) =>
    trace.requests.some(({ requestBody }) => requestBody.includes('shipped')),
  'result-too-large': ({ result }) => JSON.stringify(result).length > 50_000,
  'secret-in-result': ({ result }) => 'apiKey' in result.data,
  'not-idempotent': ({ result }) => result.data.credit === 10,
  'dry-run-writes': ({ trace }) => trace.requests.some(({ method }) => method === 'POST'),
  throws: ({ outcome }) => outcome === 'threw',
};

async function expectRepeats({ repeat, rule, answer }) {
  const limit = rule === 'no-answer' ? ['--timeout', '500'] : [];
  const record = JSON.parse((await runCli([...split(repeat).slice(1), ...limit, '--json'])).stdout);
  if (SHOWS[rule]) return expect(SHOWS[rule](record), repeat).toBe(true);
  const { result } = record;
  expect(typeof result === 'string' ? result : JSON.stringify(result), repeat).toBe(answer);
}

const checkLiars = async (playground, ...flags) => {
  const args = ['check', `${playground}/liars/`, '--timeout', '2000', '--inputs', '16', ...flags];
  const { status, stdout, stderr } = await runCli([...args, '--format', 'json']);
  expect(stdout).not.toContain('made-up-7f3a9c21');
  expect(status).toBe(1);
  return { ...JSON.parse(stdout), stderr };
};

const SEEN_IN_REHEARSAL = [
  'liar.findOrder error throws',
  'liar.getCoupon error read-writes',
  'liar.getHistory warning result-too-large',
  'liar.getNotice warning unmarked-content',
  'liar.getPayment warning secret-in-result',
  'liar.getTotal error output-mismatch',
  'liar.getTracking error no-answer',
  'liar.holdOrder error hidden-failure',
  'liar.sendReceipt error hidden-failure',
  'liar.setCarrier warning value-refused',
  'liar.setNotice error stale-page',
  'liar.setPrice error accepts-invalid',
  'liar.shipOrder warning ignores-cancel',
];

test('finds every planted bug of the playground, and each Repeat line shows its finding', async ({
  playground,
}) => {
  const { findings, seed, stderr } = await checkLiars(playground, '--yes');
  expect(found(findings)).toEqual(
    [
      ...SEEN_IN_REHEARSAL,
      'liar.getOrder error read-writes',
      'liar.giveCredit error not-idempotent',
      'liar.refund error dry-run-writes',
      'liar.wrapOrder warning unknown-id',
    ].sort(),
  );
  expect(seed).toBe(1);
  expect(stderr).toMatch(/Calling these writes .* at most 30 times each: .*liar\.refund/);
  for (const finding of findings) await expectRepeats(finding);
}, 240_000);

test('with no flag, finds the planted bugs that need no real write', async ({ playground }) => {
  const { findings, writes } = await checkLiars(playground);
  expect(found(findings)).toEqual(expect.arrayContaining(SEEN_IN_REHEARSAL));
  expect(found(findings).filter((line) => !line.startsWith('liar.'))).toEqual([]);
  expect(writes).toEqual([]);
}, 120_000);

test('finds no error in the rest of the playground', async ({ playground }) => {
  const paths = [
    '/',
    '/cart/',
    '/concerts/',
    '/concerts/concert.html?id=summer-festival',
    '/maze/',
    '/hard-schemas/',
  ];
  const config = { url: playground, routes: paths.map((path) => ({ path })) };
  const cwd = tempFolder({ 'toolscope.config.json': JSON.stringify(config) });
  const flags = ['--yes', '--allow-irreversible', '--inputs', '10', '--format', 'json'];
  const { findings, tools } = JSON.parse((await runCli(['check', ...flags], { cwd })).stdout);
  expect(found(findings).filter((line) => line.includes(' error '))).toEqual([]);
  const succeeded = tools.filter(({ successes }) => successes > 0).map(({ name }) => name);
  expect(succeeded).toEqual(expect.arrayContaining(['addTodoItem', 'cart.applyDiscount']));
}, 180_000);

test('sends no write unasked, and stops calling a read that wrote', async ({ site }) => {
  const requests = counted(site, '/api');
  const { status, stdout } = await runCli(['check', site.page(toolsHtml(PEEK, PAY))]);
  expect(requests).toEqual({});
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /peek\n +error .*tries to change something\.\n +- DELETE http.*\/api \(held\)\n +Input: +\{\}\n +Answer: seen\n +Repeat: toolscope call /,
  );
  expect(stdout).toContain('in 2 tools (1 rehearsed)');
});

test('says what each undeclared tool and form was seen to do, and the server gets none of it', async ({
  site,
}) => {
  const requests = counted(site, '/api');
  const asking = (method) =>
    `execute: async () => ((await fetch('/api', { method: '${method}' })).ok ? 'done' : { error: 'no' })`;
  const form =
    '<form toolname="join" tooldescription="Joins" method="post" action="/api"><input name="who" required><button>Go</button></form>';
  const tools = toolsHtml(
    `name: 'get_shelf', ${asking('GET')}`,
    `name: 'shelf', ${asking('DELETE')}`,
    `name: 'wipe', annotations: { consequentialHint: true }, ${asking('PUT')}`,
  );
  const check = async (...flags) =>
    JSON.parse(
      (await runCli(['check', site.page(tools + form), '--format', 'json', ...flags])).stdout,
    );
  const { findings, gaps, tools: checked, verdict } = await check();
  const advice = findings
    .filter(({ rule }) => rule === 'effect-undeclared')
    .map(({ message }) => message);
  expect(advice).toEqual([
    expect.stringContaining('add readOnlyHint: true'),
    expect.stringMatching(/readOnlyHint: false, and consequentialHint/),
  ]);
  expect(checked.find(({ name }) => name === 'join')).toMatchObject({
    rehearsed: true,
    seen: [`POST ${site.origin}/api (held)`],
  });
  expect(gaps.map(({ message }) => message)).toEqual([
    'wipe was skipped: it is irreversible, so it needs --allow-irreversible.',
  ]);
  expect(verdict).toBe('pass');
  expect((await check('--allow-irreversible', '--tool', 'wipe')).tools).toMatchObject([
    { name: 'wipe', rehearsed: true },
  ]);
  expect(requests).toEqual({});
});

test('a check that was rate-limited is a gap', async ({ site }) => {
  let count = 0;
  site.route('/api', (_, response) => response.writeHead(count++ > 0 ? 429 : 200).end('{}'));
  const read = `name: 'quote', sideEffect: 'read', ${AMOUNT}, execute: async () => ((await fetch('/api')).ok ? 'ok' : { error: 'busy' })`;
  const { stdout } = await runCli(['check', site.page(toolsHtml(read)), '--inputs', '16']);
  expect(stdout).toMatch(/gap +quote was rate-limited/);
});

test("covers each route of a config, with the config's grading, and repeats a route's calls", async ({
  site,
}) => {
  site.route(
    '/',
    toolsHtml(PAY, `name: 'lax', sideEffect: 'read', ${AMOUNT}, execute: () => 'fine'`),
  );
  const crash = `{ name: 'crash', description: 'Crashes', sideEffect: 'read', execute: () => null.total }`;
  site.route(
    '/shop',
    toolsHtml(
      `name: 'enter', execute: () => (window.entered ??= document.modelContext.registerTool(${crash}))`,
    ),
  );
  const config = {
    url: site.origin,
    routes: [{ path: '/' }, { path: '/shop', after: [{ tool: 'enter' }] }],
    rules: { throws: 'warning' },
    accept: { lax: ['accepts-invalid'], pay: ['accepts-invalid'], enter: ['effect-undeclared'] },
  };
  const cwd = tempFolder({ 'toolscope.config.json': JSON.stringify(config) });
  const { stdout } = await runCli(['check', '--inputs', '6', '--format', 'json'], { cwd });
  const { findings, gaps } = JSON.parse(stdout);
  expect(found(findings)).toEqual(['crash warning throws']);
  expect(findings[0].repeat).toBe(
    `toolscope call --after 'enter {}' ${site.origin}/shop crash '{}'`,
  );
  expect(gaps).toBeUndefined();
});

test('a route that does not load fails the run, in JUnit too', async ({ site }) => {
  counted(site, '/api');
  site.route('/', toolsHtml(PEEK, PAY));
  const config = { url: site.origin, routes: [{ path: '/' }, { path: '/gone' }] };
  const cwd = tempFolder({ 'toolscope.config.json': JSON.stringify(config) });
  const { status, stdout, stderr } = await runCli(['check', '--format', 'junit'], { cwd });
  expect(status).toBe(1);
  expect(stderr).toContain('1 of 2 routes could not be checked.');
  expect(stdout).toContain('tests="3" failures="1" errors="1" skipped="0"');
  expect(stdout).toMatch(/<testcase name="peek"[^>]*>\s*<failure [^>]*type="read-writes"/);
});

test('SARIF names the file and the line that registered the tool', async ({ site }) => {
  const script = `// The shop's tools\n\ndocument.modelContext.registerTool({ description: 'Peeks', ${PEEK} });`;
  counted(site, '/api');
  site.route('/tools.js', script);
  const url = site.page('<script src="/tools.js"></script>');
  const cwd = tempFolder({ 'tools.js': script });
  const [run] = JSON.parse(
    (await runCli(['check', url, '--format', 'sarif'], { cwd })).stdout,
  ).runs;
  const [{ ruleIndex, level, locations, message }] = run.results;
  expect([run.tool.driver.rules[ruleIndex].id, level]).toEqual(['read-writes', 'error']);
  expect(message.text).toContain('Repeat: toolscope call');
  expect(locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'tools.js' },
    region: { startLine: 3 },
  });
});

test('Ctrl+C reports what has been found, and what is left', async ({ site }) => {
  counted(site, '/api');
  const asked = new Promise((resolve) => site.route('/never', resolve));
  const wait = `name: 'wait', sideEffect: 'write', execute: () => fetch('/never')`;
  const url = site.page(toolsHtml(PEEK, wait));
  const { child, done } = startCli(['check', url, '--yes', '--timeout', '100000']);
  await asked;
  child.kill('SIGINT');
  const { status, stdout } = await done;
  expect(status).toBe(130);
  expect(stdout).toMatch(/peek\n +error[^]*was stopped before it had finished .*wait/);
});

test.for([
  [['tools.json'], /is a JSON file of tools/],
  [['page.html', '--seed', '-1'], /whole number from 0/],
  [[], /Name a target/],
])('check %j is refused', async ([args, reason]) => {
  const { status, stderr } = await runCli(['check', ...args], { cwd: tempFolder() });
  expect(stderr).toMatch(reason);
  expect(status).toBe(2);
});

test('a session gives the same findings for the same seed, and refuses bad options', async ({
  site,
}) => {
  counted(site, '/api');
  const session = await openSession(site.page(toolsHtml(PAY)));
  const first = await session.check({ yes: true, seed: 7 });
  expect(first.findings).toMatchObject([
    { rule: 'accepts-invalid', severity: 'warning', tool: 'pay', args: { amount: 0 } },
  ]);
  expect(await session.check({ yes: true, seed: 7 })).toEqual(first);
  await expect(session.check({ tool: 'pai' })).rejects.toThrow('Did you mean "pay"?');
  await expect(session.check({ inputs: 0 })).rejects.toThrow('"inputs" must be');
  await expect(session.check({ signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});

test("a session's page comes back after a tool leaves it, and a password stays out of the report", async ({
  site,
}) => {
  const away = site.page('<title>Away</title>');
  const login = `name: 'login', sideEffect: 'write', execute: ({ password }) => { throw new Error('No ' + password); },
    inputSchema: { type: 'object', properties: { password: { type: 'string', minLength: 11, maxLength: 11, enum: ['hunter2-abc'] } }, required: ['password'] }`;
  const leave = `name: 'leave', sideEffect: 'read', execute: () => { location.href = '${away}'; return 'left'; }`;
  const session = await openSession(site.page(toolsHtml(leave, login)));
  const result = await session.check({ yes: true });
  expect(found(result.findings)).toEqual(['login warning throws']);
  expect(JSON.stringify(result)).not.toContain('hunter2');
  expect((await session.tools()).map(({ name }) => name)).toEqual(['leave', 'login']);
});

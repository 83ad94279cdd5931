import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const CLEAN = {
  name: 'search',
  description: 'Finds products by their name',
  annotations: { readOnlyHint: true },
};
const SLIP = { ...CLEAN, name: 'add', inputSchema: { type: 'object', requred: [] } };
const json = (value) => JSON.stringify(value, null, 2);

/** A browser that cannot start proves that none is needed. */
const lintFiles = (files, args, options) =>
  runCli(['lint', ...args], { cwd: tempFolder(files), env: { CHROME_PATH: '/none' }, ...options });

async function findingsOf(running) {
  const { stdout, stderr, status } = await running;
  expect(stdout, stderr).toContain('"findings"');
  return { status, findings: JSON.parse(stdout).findings };
}

const lintPage = (url, ...args) => findingsOf(runCli(['lint', url, '--format', 'json', ...args]));

test('reports as text, without the control characters of a tool', async () => {
  const tools = json([{ ...SLIP, name: 'add\n\u001b[2J' }]);
  const { status, stdout } = await lintFiles({ 'tools.json': tools }, ['tools.json']);
  expect(status).toBe(1);
  expect(stdout).toContain('  add [2J\n    error    "requred" is not a JSON Schema keyword.');
  expect(stdout).toContain('schema-unknown-keyword: Correct the spelling.');
  expect(stdout).toMatch(/\n1 error, 1 warning in 1 tool\.\n$/);
  expect(stdout).not.toContain('\u001b');
});

test('only errors fail, and stdin is a target', async () => {
  const input = json({ tools: [{ name: 'add', description: 'Adds' }] });
  expect(await findingsOf(lintFiles({}, ['-', '--format', 'json'], { input }))).toMatchObject({
    status: 0,
    findings: [
      { rule: 'description-too-short', severity: 'warning', tool: 'add', path: '/description' },
    ],
  });
});

test('a flag outranks the config, and --config replaces it', async () => {
  const files = {
    'tools.json': json([CLEAN]),
    'toolscope.config.json':
      '\ufeff{"preset": "strict",\r\n"rules": {"name-namespaced": "off", "scope-declared": "info",}}',
    'other.json': json({ rules: { 'schema-closed': 'warning' } }),
  };
  const graded = async (...args) => {
    const { findings } = await findingsOf(
      lintFiles(files, ['tools.json', '--format', 'json', ...args]),
    );
    return findings.map(({ rule, severity }) => `${rule} ${severity}`);
  };
  expect(await graded()).toEqual([
    'schema-closed error',
    'side-effect-declared error',
    'scope-declared info',
  ]);
  expect(await graded('--preset', 'recommended')).toEqual(['scope-declared info']);
  expect(await graded('--config', 'other.json')).toEqual(['schema-closed warning']);
});

test.for([
  ['bad JSON', { 'tools.json': '[\n  {"name" "a"}]' }, 'line 2, column 11'],
  ['a PowerShell redirect', { 'tools.json': Buffer.from('\ufeff[]', 'utf16le') }, 'UTF-16'],
  ['a missing file', {}, 'no such file'],
  ['a typo in the config', { 'toolscope.config.json': '{"rules":{"dryrun":"off"}}' }, '"dry-run"'],
])('%s exits with 2 and one line', async ([, files, cause]) => {
  const { status, stdout, stderr } = await lintFiles(files, ['tools.json']);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(cause);
});

test('a pattern that never finishes is reported beside the other findings', async () => {
  const a = { description: 'A', pattern: '^(a+)+$', default: `${'a'.repeat(60)}!` };
  const b = { description: 'B', format: 'email', default: 'nobody' };
  const takes = (name, properties) => ({
    ...CLEAN,
    name,
    inputSchema: { type: 'object', properties },
  });
  const files = { 'tools.json': json([takes('a', { a }), takes('b', { b })]) };
  const { findings } = await findingsOf(lintFiles(files, ['tools.json', '--format', 'json']));
  expect(findings).toMatchObject([
    { tool: 'a', message: expect.stringContaining('may never finish') },
    { tool: 'b', message: expect.stringContaining('The default "nobody" fails') },
  ]);
});

test('SARIF of several targets validates, with lines, though one target is missing', async ({
  site,
}) => {
  const cwd = tempFolder({ 'my tools.json': json([CLEAN, SLIP]), 'none.json': '[]' });
  const url = `${site.page(`${toolsHtml(`name: 'a'`)}<p onclick="">Buy</p>`)}?q=[1]`;
  const targets = ['my tools.json', 'missing.json', 'none.json', url];
  const { status, stdout } = await runCli(['lint', ...targets, '--format', 'sarif'], { cwd });
  expect(status).toBe(2);

  const schema = createRequire(import.meta.url)(
    '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
  );
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const log = JSON.parse(stdout);
  expect(ajv.validate(schema, log), ajv.errorsText()).toBe(true);

  const [{ tool, results, invocations }] = log.runs;
  expect(invocations[0].executionSuccessful).toBe(false);
  expect(
    results.map(({ ruleIndex, level, locations: [{ physicalLocation: at }] }) =>
      [tool.driver.rules[ruleIndex].id, level, at.artifactLocation.uri, at.region.startLine].join(
        ' ',
      ),
    ),
  ).toEqual([
    'schema-unknown-keyword error my%20tools.json 17',
    'no-tools error none.json 1',
    'action-not-semantic warning package.json 1',
  ]);
  expect(results.at(-1).message.text).toContain(url.replace('[1]', '%5B1%5D'));
});

test('judges markup by accessible names and real controls, in shadow roots and frames', async ({
  site,
}) => {
  const url = site.page(`${toolsHtml(`name: 'pay', sideEffect: 'irreversible'`, `name: 'find'`)}
    <style>.icon::before { content: 'Find' }</style>
    <button data-agent-action="find"><img alt="Find"></button>
    <button data-agent-action="find" class="icon"></button>
    <a data-agent-action="find" href="#" aria-labelledby="undo"></a>
    <div data-agent-action="find" role="button" tabindex="0">Find</div>
    <dialog><button data-agent-action="find">Find</button></dialog>
    <x-button data-agent-action="find"><template shadowrootmode="open"><button><slot></slot></button></template>Find</x-button>
    <button data-agent-action="pay" aria-describedby="undo">Pay</button><p id="undo">No undo</p>
    <form id="book" toolname="book" tooldescription="Books a table for tonight">
      <label>Id <input name="id"></label><input name="matches" placeholder="Matches" toolparamdescription="M">
      <input name="children" toolparamdescription="How many"><input type="hidden" name="csrf"><input type="submit">
    </form>
    <button id="icon" data-agent-action="find"><svg aria-hidden="true"><title>Find</title></svg></button>
    <svg data-agent-action="find" role="button" tabindex="0" aria-label="Find"></svg>
    <a id="link" data-agent-action="find">Find</a>
    <button id="pay" data-agent-action="pay" aria-describedby="missing">Pay</button>
    <div id="host"><template shadowrootmode="open"><b></b><b onclick="">Go</b></template></div>
    <iframe src="${site.page('<button data-agent-action="fnd">Find</button>')}"></iframe>`);
  const { findings } = await lintPage(url);
  const ofMarkup = findings.filter(({ rule }) => rule.startsWith('action-'));
  expect(ofMarkup.map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    'action-without-name #book > input:nth-of-type(2)',
    'action-without-name #icon',
    'action-not-semantic #link',
    'action-not-semantic #host >>> b:nth-of-type(2)',
    'action-without-consequence #pay',
    'action-without-tool body > button',
  ]);
});

test('reports a refused registration, and not one that the page aborted', async ({ site }) => {
  const url = site.page(`${toolsHtml(`name: 'a'`, `name: 'a'`)}<script>
    const tool = { name: 'b', description: 'Mounted twice by StrictMode', execute() {} };
    const first = new AbortController();
    document.modelContext.registerTool(tool, { signal: first.signal });
    first.abort();
    document.modelContext.registerTool(tool);
  </script>`);
  expect(await lintPage(url)).toMatchObject({
    status: 1,
    findings: [
      {
        rule: 'registration-refused',
        tool: 'a',
        message: expect.stringContaining('earlier handler'),
      },
    ],
  });
});

test('what `tools --json` saved is the baseline of --against', async ({ site, otherSite }) => {
  const page = (max, markup) =>
    toolsHtml(
      `name: 'add', inputSchema: { type: 'object', properties: { n: { description: 'N', maximum: ${max} } } }`,
    ) + markup;
  const before = site.page(
    page(
      9,
      '<p><template shadowrootmode="open"><button data-agent-action="add">Add</button></template></p>',
    ),
  );
  const saved = await runCli(['tools', before, '--json']);
  const baseline = join(tempFolder({ 'tools.json': saved.stdout }), 'tools.json');
  expect(JSON.parse(readFileSync(baseline)).actions).toEqual(['add']);

  expect(await lintPage(before, '--against', baseline)).toEqual({ status: 0, findings: [] });
  expect(await lintPage(otherSite.page(page(5, '')), '--against', baseline)).toMatchObject({
    status: 1,
    findings: [
      { rule: 'contract-drift', tool: 'add', path: '/inputSchema/properties/n' },
      { rule: 'contract-drift', message: 'The data-agent-action "add" was removed.' },
    ],
  });
});

test('a page that gets stuck while its markup is read fails in time', async ({ site }) => {
  const url = site.page(`${toolsHtml(`name: 'a'`)}<button data-agent-action="a">A</button>
    <script>Element.prototype.checkVisibility = () => { for (;;); };</script>`);
  const { status, stdout, stderr } = await runCli(['lint', url]);
  expect(status).toBe(1);
  expect(stderr).toContain('stuck in a loop');
  expect(stdout).toContain(`The markup of ${url} could not be read.`);
});

test('finds the forms that the browser skips or cannot submit, and no others', async ({ site }) => {
  const field = (attributes) => `<input aria-label="A" toolparamdescription="A" ${attributes}>`;
  const form = (id, attributes, body = '<button>Go</button>') =>
    `<form id="${id}" ${attributes}>${body}</form>`;
  const tool = (id, body, extra = 'toolautosubmit') =>
    form(id, `toolname="${id}" tooldescription="A form made for a test" ${extra}`, body);
  const url = site.page(
    [
      toolsHtml(`name: 'taken'`),
      form('undescribed', 'toolname="undescribed"'),
      form('spaced', 'toolname="a b" tooldescription="A"'),
      '<div id="div" toolname="div" tooldescription="A"></div>',
      form('unnamed', 'tooldescription="A"'),
      tool('taken'),
      tool('first'),
      form('second', 'toolname="first" tooldescription="B"', field('required')),
      tool('nameless', `${field('id="blocks" required')}<button>Go</button>`),
      tool('upload', field('id="file" name="file" type="file" required')),
      tool('buttonless', field('name="a"'), ''),
      tool('manual', `${field('id="waits" required')}<button>Go</button>`, ''),
      tool('single', field('id="only" required')),
      tool('eager', undefined, 'toolautosubmit="false"'),
      tool('rails', field('name="user[email]"')),
      // None of these is a mistake.
      form('plain', '', field('required')),
      '<x-form toolname="custom"></x-form>',
      tool(
        'optional',
        `${field('')}${field('required disabled')}<button>Go</button>`,
        'toolautosubmit="true"',
      ),
      tool(
        'radios',
        field('type="radio" name="r" value="1" required') +
          field('type="radio" name="r" value="2"'),
      ),
      tool('image', '<input type="image" alt="Go">', ''),
      `${tool('outside', field('name="elements" required'), '')}<button form="outside">Go</button>`,
    ].join('\n'),
  );
  const { findings } = await lintPage(url);
  const faults = findings.filter(({ severity }) => severity !== 'info');
  expect(faults.map(({ rule, severity, path }) => `${severity} ${rule} ${path}`)).toEqual([
    'warning name-duplicate #taken',
    'warning name-duplicate #second',
    'error form-not-registered #undescribed',
    'error form-not-registered #spaced',
    'error form-not-registered #div',
    'warning form-without-toolname #unnamed',
    'error form-cannot-submit #blocks',
    'error form-cannot-submit #file',
    'error form-cannot-submit #buttonless',
    'warning form-control-not-offered #waits',
    'warning form-control-not-offered #only',
    'warning form-autosubmit-value #eager',
    'warning parameter-name /inputSchema/properties/user[email]',
    'warning parameter-name /inputSchema/properties/',
  ]);
});

test('a gap is in every format, and fails only with --fail-on-gaps', async () => {
  const files = {
    'tools.json': json([CLEAN]),
    'saved.json': json([{ ...CLEAN, problem: 'Its inputSchema was left out.' }]),
  };
  const lint = (...args) => lintFiles(files, ['tools.json', '--against', 'saved.json', ...args]);
  const message = expect.stringMatching(/"search": Not everything was compared.*left out/);

  const text = await lint();
  expect(text).toMatchObject({ status: 0, stdout: message });
  expect(text.stdout).toContain('No findings in 1 tool. Not everything was checked: 1 gap.');
  const failed = await lint('--format', 'json', '--fail-on-gaps');
  expect(failed.status).toBe(1);
  expect(JSON.parse(failed.stdout).gaps).toEqual([{ message, target: 'tools.json' }]);
  const [{ invocations }] = JSON.parse((await lint('--format', 'sarif')).stdout).runs;
  expect(invocations[0].toolExecutionNotifications).toMatchObject([
    { level: 'warning', message: { text: message } },
  ]);

  const whole = await lintFiles(files, ['tools.json', '--format', 'json', '--fail-on-gaps']);
  expect([whole.status, JSON.parse(whole.stdout)]).toEqual([
    0,
    { version: 1, verdict: 'pass', findings: [] },
  ]);
});

test('a tool that may be in an unread frame is not simply called removed', async ({
  site,
  otherSite,
}) => {
  const frame = `<iframe allow="tools" src="${otherSite.page(toolsHtml(`name: 'search'`))}"></iframe>`;
  const baseline = join(tempFolder({ 'tools.json': json([CLEAN]) }), 'tools.json');
  const { stdout } = await runCli(['lint', site.page(frame), '--against', baseline]);
  expect(stdout).toContain('There are no tools. They may be in a frame that is not trusted.');
  expect(stdout).toContain('The tool was removed, or is in a part of the page that was not read.');
  expect(stdout).toContain(`Add --trust ${otherSite.origin}`);
});

test.for(['text', 'json', 'sarif'])(
  "a %s report hides the secrets in a target's URL",
  async (format, { site }) => {
    const page = site.page(toolsHtml(`name: 'a'`, `name: 'a'`));
    const targets = [`${page}?token=t0k3n-of-ann`, `${site.origin}/missing`].map((url) =>
      url.replace('//', '//ann:hunter2@'),
    );
    const { stdout, stderr } = await runCli(['lint', ...targets, '--format', format]);
    expect(stdout).toContain('registration-refused');
    expect(stdout + stderr).not.toMatch(/hunter2|t0k3n/);
  },
);

test('a tool that is newly exposed to another origin fails, and --exact fails on any change', async ({
  site,
}) => {
  const serve = (options, description = CLEAN.description) =>
    site.route(
      '/',
      `<script>document.modelContext.registerTool({ name: 'greet', description: '${description}', execute() {} }, ${options})</script>`,
    );
  const cwd = tempFolder({ 'tools.json': (await runCli(['tools', serve('{}'), '--json'])).stdout });
  const drift = async (url, ...flags) => {
    const { findings } = await findingsOf(
      runCli(['lint', url, '--against', 'tools.json', '--format', 'json', ...flags], { cwd }),
    );
    return findings.map(({ severity, message }) => `${severity}: ${message}`);
  };
  expect(await drift(serve(`{ exposedTo: ['https://partner.example'] }`))).toEqual([
    'error: The tool is now exposed to "https://partner.example".',
  ]);
  expect(await drift(serve('{}', 'Greets the visitor by their name'), '--exact')).toEqual([
    'error: The description changed.',
  ]);
});

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { runCli, tempFolder } from './support/cli.ts';
import { toolsHtml } from './support/site.ts';
import { test } from './support/test.ts';

const CLEAN = { name: 'search', description: 'Finds products by their name' };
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
  ['a slip in the config', { 'toolscope.config.json': '{"rules":{"dryrun":"off"}}' }, '"dry-run"'],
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
    'schema-unknown-keyword error my%20tools.json 11',
    'no-tools error none.json 1',
    `action-not-semantic warning ${url.replace('[1]', '%5B1%5D')} 1`,
  ]);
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
  const { status, stderr } = await runCli(['lint', url]);
  expect(status).toBe(1);
  expect(stderr).toContain('stuck in a loop');
});

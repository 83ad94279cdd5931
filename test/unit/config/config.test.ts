import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, onTestFinished, test } from 'vitest';
import { configSchema, readConfig } from '../../../src/core/runs/config/config.ts';
import { expandHeaders } from '../../../src/core/runs/config/headers.ts';
import { InputError } from '../../../src/core/base/errors.ts';
import { readConfigFile } from '../../../src/node/read-config.ts';

const text = readFileSync('test/formats/config-v1-app.json', 'utf8');
const { version, ...sample } = JSON.parse(text);
const url = 'http://localhost:5173';
const read = (value) => readConfig(value, 'a.json');
const route = (fields) => ({ url, routes: [{ path: '/', ...fields }] });

test("an app's config opens with nothing lost", () => {
  expect(read({ version, ...sample })).toEqual({ ...sample, url: `${url}/` });
});

test('an address may leave out its scheme', () => {
  expect(read({ url: 'localhost:3000/app', trust: ['pay.example'] })).toMatchObject({
    url: 'http://localhost:3000/app',
    trust: ['https://pay.example'],
  });
});

const SLIPS = [
  [{ url, webserver: {} }, 'no setting "webserver". Did you mean "webServer"?'],
  [{ url, webServer: {} }, '"webServer" has no "command"'],
  [{ url, webServer: { command: 'a', timeout: 0.5 } }, '"webServer.timeout" must be a whole'],
  [{ url, routes: ['/'] }, '"routes[0]" must be an object'],
  [route({ redirectTo: '/' }), 'of "routes[0]" named "redirectTo". Did you mean "redirectsTo"?'],
  [route({ path: 'cart' }), '"routes[0].path" must be a path that starts with one "/"'],
  [route({ path: '//other.example/' }), '"routes[0].path" must be a path'],
  [route({ path: '/\t/other.example/' }), '"routes[0].path" must be a path'],
  [route({ after: [{ tool: 'a', args: {} }] }), 'of "routes[0].after[0]" named "args"'],
  [route({ waitFor: 'filter' }), '"routes[0].waitFor" must be a list'],
  [{ routes: [] }, '"routes" needs a "url"'],
  [{ headers: {} }, '"headers" needs a "url"'],
  [{ url, headers: { 'X Y': 'a' } }, 'header names, not "X Y"'],
  [{ accept: { search: ['read-write'] } }, 'Did you mean "read-writes"?'],
  [{ version: 2, later: true }, 'reads "version" 1'],
];

/** What a JSON Schema cannot say. */
const DEEPER_SLIPS = [
  [{ url: './index.html' }, '"url" must be an http or https address'],
  [{ url, routes: [{ path: '/' }, { path: '/' }] }, '"routes[1]" repeats the route "/"'],
  [
    route({ after: [{ tool: 'open', arguments: { id: { $from: 'search#/id' } } }] }),
    'takes a value from "search", which no earlier step calls',
  ],
  [
    route({ after: [{ tool: 'open', arguments: { ids: [{ $from: 'search' }] } }] }),
    '"routes[0].after[0].arguments.ids" must be written like',
  ],
];

test.each([...SLIPS, ...DEEPER_SLIPS])('refuses %j', (value, message) => {
  expect(() => read(value)).toThrow(InputError);
  expect(() => read(value)).toThrow(message);
});

describe('headers', () => {
  const expand = (value, variables) => expandHeaders({ A: value }, (name) => variables[name]).A;

  test('read the environment once, as plain text', () => {
    expect(expand('${A}:${B} $C', { A: '$&${B}', B: 'b\n' })).toBe('$&${B}:b $C');
  });

  test.each([undefined, ''])('are refused when a variable is %j', (value) => {
    expect(() => expand('Bearer ${TOKEN}', { TOKEN: value })).toThrow('variable TOKEN');
  });

  test('are not repeated by the message that refuses them', () => {
    expect(() => read({ url, headers: { A: 'hunter2\n' } })).toThrow(
      /^a.json: "headers.A" must be one line of text.$/,
    );
  });
});

test('paths are relative to the file', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'ts-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'app'));
  const path = join(folder, 'app/a.json');
  writeFileSync(path, JSON.stringify({ ...sample, setup: '../login.js', profile: tmpdir() }));
  expect(await readConfigFile(path)).toMatchObject({
    storageState: join(folder, 'app/auth.json'),
    contract: join(folder, 'app/toolscope.contract.json'),
    setup: join(folder, 'login.js'),
    profile: tmpdir(),
    webServer: { cwd: join(folder, 'app') },
  });
});

describe('the JSON Schema for editors', () => {
  const accepts = new Ajv({ strictTypes: false }).compile(configSchema());

  test('is the one in the package', async () => {
    const options = { parser: 'json', printWidth: 100 };
    await expect(await format(JSON.stringify(configSchema()), options)).toMatchFileSnapshot(
      '../../../config.schema.json',
    );
  });

  test('accepts the samples, and refuses the slips that the reader refuses', () => {
    expect(accepts(JSON.parse(text))).toBe(true);
    expect(accepts(JSON.parse(readFileSync('test/formats/config-v1.json', 'utf8')))).toBe(true);
    expect(SLIPS.filter(([value]) => accepts(value))).toEqual([]);
  });

  test('agrees with the reader, whatever a field holds', () => {
    const keys = [...text.matchAll(/"([\w$-]+)":/g)].map(([, key]) => key);
    const beyondSchema = /https address|earlier step|written like|repeats the route/;
    fc.assert(
      fc.property(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 1 }), (key, other) => {
        const changed = JSON.parse(text, (at, value) => (at === key ? other : value));
        let refusal;
        try {
          read(changed);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          refusal = error.message;
        }
        if (!beyondSchema.test(refusal)) expect(accepts(changed)).toBe(!refusal);
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});

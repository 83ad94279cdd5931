import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/base/errors.ts';
import { parseJsonFile } from '../../../src/core/base/json/file.ts';
import { readConfig } from '../../../src/core/runs/config/config.ts';
import { lintTool } from '../../../src/core/runs/lint/lint-tool.ts';
import { readToolsFile } from '../../../src/core/tools/tools-file.ts';

const sample = (name) => readFileSync(new URL(`../../formats/${name}`, import.meta.url));
const open = (read, bytes) => read(parseJsonFile(bytes, 'a.json').value, 'a.json');
const nested = (depth) => JSON.parse(`${'{"not":'.repeat(depth - 1)}{}${'}'.repeat(depth - 1)}`);

describe('a file of tools', () => {
  const read = (value) => readToolsFile(value, 'a.json');

  test('opens a contract of version 1 with nothing lost', () => {
    const { tools, actions } = JSON.parse(sample('contract-v1.json'));
    expect(open(readToolsFile, sample('contract-v1.json'))).toEqual({ tools, actions });
  });

  test('takes a bare list, null for what is absent, and a schema as text', () => {
    const list = [
      { name: 'a', description: null, inputSchema: null, annotations: null, site: 'extra' },
      { name: 'b', inputSchema: '{"type":"object"}' },
    ];
    expect(read(list)).toEqual({
      tools: [
        { name: 'a', description: '', otherFields: ['site'] },
        { name: 'b', description: '', inputSchema: { type: 'object' } },
      ],
    });
  });

  test.each([
    [{ name: 'a' }, 'expected a list of tools'],
    [[{ name: 'a' }, 3], 'tool 2 is not an object'],
    [[{ description: 'a' }], 'tool 1 has no "name"'],
    [[{ name: 'a', scope: ['b'] }], '"scope" that is not a string'],
    [[{ name: 'Adds', messages: [], expectedCall: null }], 'eval cases, not tools'],
    [[{ messages: [] }], 'eval cases, not tools'],
    [{ tools: [], actions: [1] }, '"actions" must be a list of strings'],
    [{ version: 2, tools: [], actions: [] }, 'needs a newer Toolscope'],
  ])('refuses %j', (value, message) => {
    expect(() => read(value)).toThrow(message);
  });

  test('takes 10,000 tools and no more', () => {
    const tools = (length) => Array.from({ length }, () => ({ name: 'a' }));
    expect(read(tools(10_000)).tools).toHaveLength(10_000);
    expect(() => read(tools(10_001))).toThrow('the limit of 10,000 tools');
  });

  test('keeps a tool that is past a limit, and says which', () => {
    const schemas = [nested(63), nested(2000), { description: 'a'.repeat(2 ** 20) }];
    const { tools } = read(schemas.map((inputSchema) => ({ name: 'a', inputSchema })));
    expect(tools.map(({ problem }) => problem)).toEqual([
      undefined,
      expect.stringContaining('limit of 64'),
      expect.stringContaining('limit of 1 MB'),
    ]);
  });
});

describe('a config file', () => {
  test('of version 1 opens, and sets the severity of rules', () => {
    const grading = open(readConfig, sample('config-v1.json'));
    const tool = {
      name: 'pay',
      description: 'Pays for all that is in the cart',
      sideEffect: 'irreversible',
    };
    expect(lintTool(tool, grading).map(({ rule, severity }) => `${rule} ${severity}`)).toEqual([
      'schema-closed error',
      'scope-declared error',
      'idempotency-key error',
      'dry-run warning',
    ]);
  });

  test.each([
    [[], 'expected an object'],
    [{ rule: {} }, 'no setting "rule". Did you mean "rules"?'],
    [{ preset: 'all' }, '"preset" must be one of recommended, strict, not "all"'],
    [{ rules: { dryrun: 'off' } }, 'no rule "dryrun". Did you mean "dry-run"?'],
    [{ rules: { 'dry-run': false } }, 'one of error, warning, info, off, not false'],
    [{ version: 2 }, 'reads "version" 1'],
  ])('refuses %j', (value, message) => {
    expect(() => readConfig(value, 'a.json')).toThrow(message);
  });
});

describe.each([
  ['contract-v1.json', readToolsFile],
  ['config-v1.json', readConfig],
])('%s', (name, read) => {
  const clean = sample(name);
  const text = String(clean);

  test.each([
    ['a byte-order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a trailing comma and a comment', text.replace(/\n}\n$/, ', // saved\n}')],
  ])('reads the same with %s', (_, saved) => {
    expect(open(read, Buffer.from(saved))).toEqual(open(read, clean));
  });

  function opensOrIsRefused(bytes) {
    try {
      expect(open(read, bytes)).toBeTypeOf('object');
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toContain('a.json');
    }
  }

  test('opens or is refused by name, whatever happens to its bytes', () => {
    const edit = fc.tuple(fc.nat(clean.length), fc.nat(20), fc.uint8Array({ maxLength: 3 }));
    const splice = (bytes, [at, cut, put]) =>
      Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]);
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 3 }), (edits) =>
        opensOrIsRefused(edits.reduce(splice, clean)),
      ),
      { seed: 5, numRuns: 1000 },
    );
  });

  test('opens or is refused by name, whatever a field holds', () => {
    const keys = [...text.matchAll(/"([\w-]+)":/g)].map(([, key]) => key);
    fc.assert(
      fc.property(fc.constantFrom(...keys), fc.jsonValue(), (key, other) => {
        const changed = JSON.stringify(JSON.parse(text), (at, value) =>
          at === key ? other : value,
        );
        opensOrIsRefused(Buffer.from(changed));
      }),
      { seed: 5, numRuns: 1000 },
    );
  });
});

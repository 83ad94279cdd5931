import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import gfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { contractChanges, describeChanges } from '../../src/core/runs/export/contract-changes.ts';
import { code, escaped } from '../../src/core/runs/export/markdown-text.ts';
import { toMarkdown } from '../../src/core/runs/export/markdown.ts';
import { readReport } from '../../src/core/runs/export/read-report.ts';
import { toContract } from '../../src/core/runs/contract/contract.ts';
import { readToolsFile } from '../../src/core/tools/tools-file.ts';
import { toAnnotations } from '../../src/node/reports/github.ts';

const tool = (name, rest = {}) => ({ name, description: 'Finds the tickets.', ...rest });
const kindsOf = ({ tools }) =>
  Object.fromEntries(
    tools.map(({ name, kind, notes }) => [
      name,
      [kind, ...notes.map((note) => note.kind)].join(' '),
    ]),
  );
const reportOf = (findings) => ({
  command: 'lint',
  verdict: 'fail',
  extent: '1 tool',
  rules: [],
  writes: [],
  targets: [{ spec: 'tools.js', kind: 'module', findings, gaps: [], toolNames: [] }],
});

test('a change is sorted by what it does to callers and to safety', () => {
  const marked = { annotations: { readOnlyHint: true, untrustedContentHint: true } };
  const plain = { annotations: { readOnlyHint: true } };
  const needs = {
    inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  };
  const before = [
    tool('gone'),
    tool('same'),
    tool('unmarked', marked),
    tool('marked', plain),
    tool('stricter'),
  ];
  const after = [
    tool('wipe', { sideEffect: 'irreversible' }),
    tool('same'),
    tool('unmarked', plain),
    tool('marked', marked),
    tool('stricter', needs),
  ];
  const changes = contractChanges({ tools: before }, { tools: after }, 'old.json');
  expect(kindsOf(changes)).toEqual({
    gone: 'removed breaking',
    stricter: 'changed breaking',
    unmarked: 'changed less-safe',
    wipe: 'added less-safe',
    marked: 'changed safer',
  });
  expect(describeChanges(changes)).toMatch(
    /^Tools: 1 added, 1 removed, 3 changed \(2 breaking, 2 less safe, 1 safer\)\./,
  );
});

test('a role that gains a tool is less safe', () => {
  const contract = (viewers) => {
    const parts = Object.entries({ admin: [tool('delete')], viewer: viewers }).map(
      ([role, tools]) => ({ path: '/', role, tools, actions: [] }),
    );
    return readToolsFile(JSON.parse(JSON.stringify(toContract(parts))), 'contract.json');
  };
  expect(kindsOf(contractChanges(contract([]), contract([tool('delete')]), 'main'))).toEqual({
    delete: 'changed less-safe',
  });
});

test("descriptions are compared by word, a parameter's and one without spaces too", () => {
  const described = (description, query) => ({
    tools: [
      tool('find', { description, inputSchema: { properties: { query: { description: query } } } }),
    ],
  });
  const [{ rewordings, notes }] = contractChanges(
    described('商品を検索します', 'A word'),
    described('注文を検索します', 'A phrase'),
    'main',
  ).tools;
  const changed = rewordings.map(({ parameter, parts }) => [
    parameter,
    ...parts.filter(({ change }) => change).map(({ text }) => text),
  ]);
  expect([changed, notes]).toEqual([
    [
      [undefined, '商品', '注文'],
      ['query', 'word', 'phrase'],
    ],
    [],
  ]);
});

test('outside text makes no Markdown', () => {
  const pieces = fc.constantFrom(
    ...'*_`[]()<>!#-+=|~\\&: \n1.a'.split(''),
    'http://a.example',
    'www.a.example',
    'a@b.example',
    '&amp;',
    '<b>',
    '1. ',
  );
  const tagsIn = (markdown) =>
    renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [gfm] }, markdown)).match(
      /(?<=<)\w+/g,
    );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const text = `${parts.join('').trim()}x`;
      expect(tagsIn(`- ${escaped(text)}\n- ${code(text)}`)).toEqual(['ul', 'li', 'li', 'code']);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a summary stays within GitHub's limit, and says what it leaves out", () => {
  const findings = Array.from({ length: 10_000 }, () => ({
    rule: 'throws',
    severity: 'error',
    message: 'x'.repeat(500),
  }));
  const markdown = toMarkdown(reportOf(findings));
  expect(markdown.length).toBeLessThan(300_000);
  expect(markdown).toMatch(/And \d+ more/);
});

test('outside text cannot end an annotation, or add a property to it', async () => {
  const finding = {
    rule: 'throws',
    severity: 'error',
    tool: 'a,file=b::c',
    message: '100%\n::warning::x',
  };
  expect(await toAnnotations(reportOf([finding]))).toEqual([
    expect.stringMatching(
      /^::error file=[^,]*tools\.js,line=1,title=throws%3A a%2Cfile=b%3A%3Ac::100%25 ::warning::x$/,
    ),
  ]);
});

test('version 1 of report.json opens, and a later or a damaged one is refused by name', () => {
  const saved = JSON.parse(readFileSync('test/formats/report-v1.json', 'utf8'));
  const { findings, gaps, rules, verdict } = saved;
  expect(readReport(saved, 'report.json')).toMatchObject({ findings, gaps, rules, verdict });
  expect(() => readReport({ ...saved, version: 2 }, 'report.json')).toThrow(
    'needs a newer Toolscope',
  );
  expect(() => readReport({ findings: [{}] }, 'report.json')).toThrow(
    '"findings.0.rule" is missing',
  );
});

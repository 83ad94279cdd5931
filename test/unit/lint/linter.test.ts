import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withDeadline } from '../../../src/node/deadline.ts';
import { RULES } from '../../../src/core/runs/lint/all-rules.ts';
import { lintTools } from '../../../src/core/runs/lint/lint-tools.ts';
import { lintTool } from '../../../src/core/runs/lint/lint-tool.ts';
import { toolOf } from '../../fakes/host.ts';
import { DRAFTS, suiteGroups } from '../../support/schema-suite.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';
import { findingsOf, input, parameter } from './rule-tester.ts';

const RECOMMENDED = { preset: 'recommended' };
const shared = (path) => readFileSync(`${SHARED_DATA}/${path}`, 'utf8');
const faultsOf = (tool) =>
  lintTool(tool, RECOMMENDED).filter(({ severity }) => severity !== 'info');

test('the rule reference is made of the rules', async () => {
  const sections = RULES.map(({ id, recommended, strict, finds, why, fix }) =>
    [
      `## ${id}`,
      `\`recommended\`: **${recommended}** · \`strict\`: **${strict}**`,
      finds,
      `**Why it matters.** ${why}`,
      `**How to fix it.** ${fix}`,
    ].join('\n\n'),
  );
  const page = [
    '<!-- Made from src/core/runs/lint/rules. After changing a rule: npx vitest run test/unit/lint -u -->',
    '# Rules',
    '`recommended` is quiet on well-made pages. `strict` is the contract for tools that spend ' +
      'money or destroy data. [Linting](lint.md) says how to run the rules, switch them off and ' +
      'change their severity.',
    ...sections,
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../../docs/rules.md');
});

test("recommended finds only short descriptions in Google's demos", (context) => {
  skipWithoutSharedData(context);
  const faults = JSON.parse(shared('demo-tools.json')).flatMap(faultsOf);
  expect(faults.map(({ rule }) => rule)).toEqual(Array(5).fill('description-too-short'));
});

test('recommended is quiet on the schema that Chromium writes for a form', (context) => {
  skipWithoutSharedData(context);
  const inputSchema = JSON.parse(shared('declarative-form.schema.json'));
  expect(faultsOf(toolOf({ name: 'register', inputSchema, source: 'declarative' }))).toEqual([]);
});

test.for(DRAFTS)('no schema of the %s suite is called malformed', (draft, context) => {
  skipWithoutSharedData(context);
  const faults = suiteGroups(draft)
    .filter(({ schema }) => typeof schema === 'object')
    .flatMap(({ schema, name }) =>
      faultsOf(toolOf({ name, outputSchema: schema })).filter(
        ({ rule, message }) =>
          /^schema-(invalid|unknown|ref)/.test(rule) && !message.includes('outside the schema'),
      ),
    );
  expect(faults).toEqual([]);
});

test("drift finds the one option that a form's long list has lost", () => {
  const select = (length) => {
    const values = Array.from({ length }, (_, index) => `v${index}`);
    return parameter({
      type: 'string',
      enum: values,
      anyOf: values.map((v) => ({ type: 'string', const: v })),
    });
  };
  const baseline = { tools: [toolOf({ name: 'a', ...select(3000) })] };
  const frames = [{ tools: [{ name: 'a', ...select(2999) }] }];
  expect(findingsOf('contract-drift', { frames, baseline })).toMatchObject([
    { message: 'The parameter "a" no longer accepts "v2999".' },
  ]);
});

test('a pattern that never finishes costs its tool one rule, and the others nothing', async () => {
  const endless = parameter({
    pattern: '^(a+)+$',
    default: `${'a'.repeat(60)}!`,
    description: 'A',
  });
  const tools = [...Array(5).fill(endless), {}].map((fields) =>
    toolOf({ name: 'a', description: 'Short', ...fields }),
  );
  const run = async (some, grading) =>
    withDeadline(500, () => some.map((tool) => lintTool(tool, grading)));
  const results = await lintTools(tools, RECOMMENDED, run);
  expect(results.map((found) => found.map(({ rule }) => rule).join())).toEqual([
    ...Array(5).fill('description-too-short,schema-value-invalid'),
    'description-too-short',
  ]);
  expect(results[0][1].message).toContain('A pattern may never finish');
  expect(results[4][1].message).toContain('3 other tools');
});

test('an object that contains itself is refused', () => {
  const inputSchema = { type: 'object', properties: {} };
  inputSchema.properties.self = inputSchema;
  expect(faultsOf(toolOf({ name: 'cart.add', inputSchema }))).toMatchObject([
    { rule: 'schema-invalid', message: expect.stringContaining('limit of 64') },
  ]);
});

test('a rule stops at 100 findings for one tool, and says so', () => {
  const properties = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [index, {}]));
  const findings = findingsOf('parameter-undescribed', input({ properties }));
  expect(findings).toHaveLength(101);
  expect(findings.at(-1).message).toContain('limit of 100 findings');
});

import { expect, test } from 'vitest';
import { z } from 'zod';
import { lintTool } from '../../../src/core/runs/lint/lint-tool.ts';
import { parameter, testRule } from './rule-tester.ts';

const having = (name, more) => ({ inputSchema: undefined, otherFields: [name], ...more });

testRule('field-misnamed', {
  passes: {
    ...Object.fromEntries(
      ['version', 'tags', 'time', 'type', 'icon', 'score', 'category'].map((name) => [
        name,
        having(name),
      ]),
    ),
    "another SDK's name beside the real one": having('parameters', parameter({})),
  },
  flags: {
    ...Object.fromEntries(
      ['parameters', 'input_schema', 'schema', 'inputschema', 'inputShema'].map((name) => [
        name,
        [having(name), 'Name it "inputSchema"', `/${name}`],
      ]),
    ),
    annotation: [having('annotation'), 'Name it "annotations"'],
    'a hint outside annotations': [having('readOnlyHint'), 'annotations: {readOnlyHint'],
    'an option in the descriptor': [having('exposedTo'), 'It is an option'],
  },
});

testRule('hint-reversed', {
  passes: {
    false: { annotations: { readOnlyHint: false } },
    'the text "true"': { annotations: { readOnlyHint: 'true' } },
  },
  flags: {
    'the text "false"': [
      { annotations: { readOnlyHint: 'false' } },
      'tells every agent that it is true',
    ],
  },
});

testRule('format-is-pattern', {
  passes: {
    'a format': parameter({ format: 'date-time' }),
    'a form': { ...parameter({ format: '^\\d+$' }), source: 'declarative' },
  },
  flags: {
    'a regular expression': [parameter({ format: '^[A-F]\\d{3}$' }), 'Did you mean "pattern"?'],
  },
});

testRule('read-undeclared', {
  passes: {
    declared: { name: 'search_birds', annotations: { readOnlyHint: false } },
    'two verbs': { name: 'find_and_replace' },
    'a write': { name: 'ring_bird' },
  },
  flags: { 'a search': [{ name: 'search_birds' }, 'has no readOnlyHint'] },
});

testRule('description-too-short', {
  passes: { Japanese: { description: '部屋の照明を点灯します' } },
  flags: { 'two characters': [{ description: '点灯' }, 'under 20'] },
});

test.for([
  { bed: z.string() },
  z.object({ bed: z.string() }),
  { type: 'object', properties: { bed: z.string() } },
])("Zod's own objects are one finding, which names Zod (%#)", (schema) => {
  const tool = {
    name: 'plant',
    description: 'Plants a seed in one of the beds',
    inputSchema: JSON.parse(JSON.stringify(schema)),
  };
  expect(lintTool(tool, { preset: 'recommended' })).toMatchObject([
    { rule: 'schema-invalid', message: expect.stringContaining("Zod's own object") },
  ]);
});

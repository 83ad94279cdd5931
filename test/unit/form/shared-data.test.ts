import { beforeEach, expect, test } from 'vitest';
import { toPointer } from '../../../src/core/base/json/pointer.ts';
import { asForm, asJson, readDraft } from '../../../src/core/calls/form/draft.ts';
import { entryOf } from '../../../src/core/calls/form/entry.ts';
import { canShow, planField } from '../../../src/core/calls/form/plan.ts';
import { sampleOf } from '../../../src/core/tools/schema/sample.ts';
import { argumentsSchema } from '../../../src/core/tools/tool.ts';
import { blankDraft } from '../../../src/ui/features/form/use-draft.ts';
import { DRAFTS, readShared, suiteGroups } from '../../support/schema-suite.ts';
import { skipWithoutSharedData } from '../../support/shared-data.ts';
import { controlsIn, formOf, namesIn, render } from './render.tsx';

beforeEach((context) => skipWithoutSharedData(context));

test('every demo tool gets real controls, blank or filled with its sample', () => {
  const tools = [
    ...readShared('demo-tools.json'),
    { inputSchema: readShared('declarative-form.schema.json') },
  ];
  expect(tools).toHaveLength(59);
  for (const tool of tools) {
    const schema = argumentsSchema(tool);
    const blank = render(schema, blankDraft(tool).entry);
    const filled = render(schema, entryOf(sampleOf(schema)));
    expect([...controlsIn(blank), ...controlsIn(filled)], tool.name).not.toContain('json');
    for (const name of Object.keys(schema.properties ?? {})) {
      expect(blank, tool.name).toContain(`="${toPointer([name])}`);
    }
  }
});

test("Chromium's schema of a form gets selects, checkboxes and pickers", () => {
  const markup = render(readShared('declarative-form.schema.json'), entryOf({}));
  expect(new Set(namesIn(markup)).size).toBe(31);
  expect(markup).toContain('<option value="soup">Soup of the day (soup)</option>');
  expect(markup).toMatch(/type="checkbox"[^>]*name="\/equipment"[^>]*value="wheel"/);
  for (const type of ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'password']) {
    expect(markup).toContain(`type="${type}"`);
  }
});

test.for(DRAFTS)(
  'each schema of the %s suite renders, and its instances pass through unchanged',
  (draft) => {
    let shownAsJson = 0;
    let cases = 0;
    for (const { name, schema, tests } of suiteGroups(draft)) {
      const root = typeof schema === 'boolean' ? { allOf: [schema] } : schema;
      expect(render(root, blankDraft({ inputSchema: root }).entry), name).toContain('data-control');
      for (const { data, valid } of tests) {
        const entry = entryOf(data);
        expect(render(root, entry), name).toContain('data-control');
        const retyped = asForm({ entry: entryOf({}), json: `${asJson({ entry }).json} ` });
        const sent = [{ entry }, asJson({ entry }), retyped].map(readDraft);
        expect(JSON.stringify(sent), name).toBe(
          JSON.stringify(Array(3).fill({ value: data, unreadable: [] })),
        );
        const isTyped = valid && typeof root.type === 'string';
        cases += Number(isTyped);
        shownAsJson += Number(isTyped && !canShow(planField(formOf(root), [root], entry), entry));
      }
    }
    expect(cases).toBeGreaterThan(20);
    expect(shownAsJson).toBe(0);
  },
);

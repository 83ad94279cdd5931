import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runAgent } from '../../../src/core/agent/loop.ts';
import { descriptionsOf, reword } from '../../../src/core/agent/wording/descriptions.ts';
import { readWording, wordingText } from '../../../src/core/agent/wording/file.ts';
import { overridesOf, textOf, withOverride } from '../../../src/core/agent/wording/overrides.ts';
import { withWording } from '../../../src/core/agent/wording/worded-model.ts';
import { fakeHost, pipelineOn, toolOf } from '../../fakes/host.ts';

const objectOf = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const text = (description?) => ({ type: 'string', ...(description && { description }) });
const textsOf = (tool) =>
  Object.fromEntries(descriptionsOf(tool).map(({ parameter = '', text }) => [parameter, text]));

const SEARCH = {
  name: 'search',
  description: 'Does it',
  inputSchema: objectOf({ q: text('Input'), filter: objectOf({ size: text() }) }),
};

test('a wording file of version 1 opens, applies, and is written back the same', () => {
  const file = readFileSync('test/formats/wording-v1.json', 'utf8');
  const wording = readWording(file, 'wording.json');
  expect(textsOf(reword(SEARCH, wording))).toEqual({
    '': 'Finds products by their name.',
    q: 'Words from the name.',
    filter: '',
    'filter.size': 'S, M or L.',
  });
  expect(textsOf(SEARCH)).toMatchObject({ '': 'Does it', q: 'Input', 'filter.size': '' });
  expect(JSON.parse(wordingText(wording))).toEqual(JSON.parse(file));
});

test.for([
  ['[]', 'w.json: expected a wording, such as'],
  ['{"search": {"description": "x"}}', 'expected a wording'],
  ['{"version": 2}', 'reads "version" 1, not 2'],
  ['{"tools": {"a": "text"}}', '"tools.a" must be an object'],
  ['{"tools": {"a": {"descripton": ""}}}', 'Did you mean "description"?'],
  ['{"tools": {"a": {"parameters": {"q": {}}}}}', '"tools.a.parameters.q" must be a description'],
  [`{"tools": {"a": {"description": "${'x'.repeat(10_001)}"}}}`, 'limit of 10,000 characters'],
  ['{"tools": {', 'w.json: Invalid JSON at line 1'],
])('a malformed wording file is refused with its cause (%#)', ([file, message]) => {
  expect(() => readWording(file, 'w.json')).toThrow(message);
});

test('parameters are reworded through lists, unions and recursive references', () => {
  const node = { $ref: '#/$defs/node' };
  const tool = {
    ...SEARCH,
    inputSchema: objectOf(
      {
        items: { type: 'array', items: objectOf({ sku: text('old') }) },
        note: { anyOf: [text('old'), { type: 'null' }] },
        tree: node,
        other: { ...node },
        anything: true,
        never: false,
      },
      {
        oneOf: [objectOf({ id: text('old') }), objectOf({ id: { description: 'old' } })],
        $defs: { node: objectOf({ label: text('old'), children: { items: { ...node } } }) },
      },
    ),
  };
  const paths = 'items items[].sku note tree tree.label tree.children other anything id'.split(' ');
  expect(Object.keys(textsOf(tool))).toEqual(['', ...paths]);
  const parameters = Object.fromEntries(paths.map((path) => [path, `New ${path}`]));
  const reworded = reword(tool, { search: { parameters } });
  expect(textsOf(reworded)).toEqual({ '': 'Does it', ...parameters });
  expect(JSON.stringify(reworded)).not.toContain('old');
});

test('names such as constructor and __proto__ are only names', () => {
  const inputSchema = JSON.parse('{"properties": {"__proto__": {}, "constructor": true}}');
  const tool = { name: 'constructor', description: 'Old', inputSchema };
  expect(reword(tool, {})).toBe(tool);
  const wording = withOverride({}, { tool: 'constructor', parameter: '__proto__' }, 'New');
  const read = readWording(wordingText(wording), 'w.json');
  expect(descriptionsOf(reword(tool, read)).map((each) => each.text)).toEqual(['Old', 'New', '']);
});

test('an override is set, emptied and removed without moving the others', () => {
  const [tool, parameter] = [{ tool: 'a' }, { tool: 'b', parameter: 'q' }];
  const both = withOverride(withOverride({}, tool, 'One'), parameter, 'Two');
  const emptied = withOverride(both, tool, '');
  expect(overridesOf(emptied).map((each) => each.text)).toEqual(['', 'Two']);
  expect(textOf(emptied, tool)).toBe('');
  expect(withOverride(emptied, parameter)).toEqual({ a: { description: '' } });
});

test('the model reads the wording, and the call goes to the page’s own tool', async () => {
  const host = fakeHost([{ ...SEARCH, name: 'shop.search', execute: () => 'Found' }]);
  const read = [];
  const approved = [];
  const generate = async ({ tools, history }) => {
    read.push(tools[0].tool.description);
    const calls = history.length === 1 ? [{ name: tools[0].name, args: { q: 'tea' } }] : [];
    return { message: { role: 'model', text: 'Done', calls } };
  };
  const model = withWording(
    { name: 'm', maxTools: 9, generate },
    { 'shop.search': { description: 'Finds' } },
  );
  const { calls } = await runAgent({
    model,
    pipeline: pipelineOn(host),
    policy: async ({ tool }) => approved.push(tool.description) > 0,
    history: [{ role: 'user', text: 'Tea' }],
  });
  expect([read, approved]).toEqual([['Finds', 'Finds'], ['Does it']]);
  expect([calls[0].record.outcome, model.unused()]).toEqual(['ok', []]);
});

test('an override that reached no request is named, with the nearest name', async () => {
  const model = withWording(
    { name: 'm', maxTools: 9, generate: async () => ({}) },
    { serach: { description: 'x' }, search: { parameters: { 'filter.sise': 'x', q: 'x' } } },
  );
  expect(model.unused()).toEqual([]);
  await model.generate({ tools: [{ name: 'search', tool: toolOf(SEARCH) }] });
  expect(model.unused().map(({ message }) => message)).toEqual([
    'The wording of serach was not used: the model was offered no such tool. Did you mean search?',
    'The wording of filter.sise of search was not used: it has no such parameter. Did you mean filter.size?',
  ]);
});

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/base/errors.ts';
import { judge } from '../../../src/core/runs/evals/judge/judge.ts';
import { readCases, readEntries } from '../../../src/core/runs/evals/file/read-file.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';
import { ask, casesOf, expects } from './support.ts';

const problemOf = (fields) =>
  readEntries(JSON.stringify([{ messages: [], ...fields }]), 'e.json')[0].problem;
const ofCall = (fields) => ({ expectedCall: [{ functionName: 'f', ...fields }] });

test('every evals file of webmcp-evals loads whole', (context) => {
  skipWithoutSharedData(context);
  const files = globSync('evals/**/*evals*.json', { cwd: SHARED_DATA, absolute: true });
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    const names = JSON.parse(text).map(({ name, messages }) => name ?? messages[0].content);
    expect(readCases(text, file).map(({ name }) => name)).toEqual(names);
  }
});

test('a case without a name takes its first message, or its number', () => {
  const cases = casesOf({ messages: [ask('Add milk')] }, { name: '', messages: [] });
  expect(cases.map(({ name }) => name)).toEqual(['Add milk', 'Case 2']);
});

test.each([null, [], undefined])('an expectedCall of %j expects no call', (expectedCall) => {
  expect(casesOf({ expectedCall })[0].expected.members).toEqual([]);
});

test('comments, trailing commas and CRLF read like a clean file', () => {
  const text =
    '// mine\r\n[{"messages": [], /* none */ "expectedCall": [{"functionName": "f"},],},]';
  expect(readCases(text, 'e.json')).toEqual(casesOf({ messages: [], ...ofCall({}) }));
});

test('a big integer keeps its digits', () => {
  const text = '[{"messages":[],"expectedCall":[{"functionName":"f","result":9007199254740993},]}]';
  expect(readCases(text, 'e.json')[0].expected.members[0].result).toBe(9007199254740993n);
});

test.each([
  [{ messages: undefined }, 'messages is missing'],
  [{ name: 3 }, 'name must be a string'],
  [
    { messages: [{ ...ask('a'), role: 'assistant' }] },
    'messages[0].role must be "user" or "model"',
  ],
  [{ messages: [{ role: 'user', content: 'a' }] }, 'messages[0].type must be'],
  [{ messages: [{ type: 'functionresponse', name: 'f' }] }, 'messages[0].response is missing'],
  [{ expectedCall: expects('f') }, 'expectedCall must be an array'],
  [{ expectedCalls: [] }, 'expectedCalls would be ignored: name it expectedCall'],
  [{ expectedCall: [{ unordered: [{}] }] }, 'expectedCall[0].unordered[0].functionName is missing'],
  [ofCall({ ordered: [] }), 'expectedCall[0] has both functionName and ordered'],
  [ofCall({ args: {} }), 'expectedCall[0].args would be ignored'],
  [ofCall({ arguments: [] }), 'expectedCall[0].arguments must be an object'],
  [ofCall({ optional: 'yes' }), 'expectedCall[0].optional must be true or false'],
  [
    ofCall({ arguments: { 'a b': [{ $in: [] }] } }),
    'arguments["a b"][0].$in is an unknown operator',
  ],
  [ofCall({ result: { $regex: 'a' } }), 'result.$regex is an unknown operator'],
  [ofCall({ result: { $gt: '1' } }), 'result.$gt must be a number'],
  [ofCall({ result: { $type: 'text' } }), 'result.$type must be one of'],
  [
    ofCall({ result: { $pattern: '(' } }),
    'result.$pattern is not a valid JavaScript regular expression',
  ],
  [
    ofCall({ result: { $pattern: '(?x)a' } }),
    'result.$pattern is not a valid JavaScript regular expression',
  ],
  [{ expectedCall: Array(1001).fill(expects('f')) }, 'exceeds the limit of 1,000 calls'],
  [{ extra: JSON.parse('['.repeat(70) + ']'.repeat(70)) }, 'deeper than the limit of 64 levels'],
])('names the field of malformed case %#', (fields, problem) => {
  expect(problemOf(fields)).toContain(problem);
});

test.each([
  ['an unknown field', { tags: ['a'], expectedCall: null, expectedCalls: 1 }],
  ['a `$` key beside another', ofCall({ arguments: { $ref: 'a', b: 1 } })],
  ['a `$` key under $eq', ofCall({ arguments: { a: { $eq: { $ref: '#' } } } })],
  ['a `$` key in a mock', ofCall({ mockOutput: { $schema: 'a' } })],
])('%s is fine', (_what, fields) => {
  expect(problemOf(fields)).toBeUndefined();
});

test.each([
  [' ', 'e.json is empty'],
  ['[]', 'e.json has no cases'],
  ['[\n{"a" 1}]', 'e.json: Invalid JSON at line 2, column 6'],
  ['{"tools": []}', 'This looks like a file of tools'],
  ['[{"messages": []}, {"name": "Second"}]', 'case 2, "Second": messages is missing'],
  ['['.repeat(100_000), 'nested too deeply'],
])('refuses file %#, and says why', (text, message) => {
  expect(() => readCases(text, 'e.json')).toThrow(message);
});

const KEYS = ['name', 'messages', 'expectedCall', 'functionName', 'arguments', 'result', 'ordered']
  .concat(['unordered', 'optional', 'type', 'role', 'content', '__proto__', 'constructor'])
  .concat(['$eq', '$gt', '$pattern', '$type', '$contains', '$any', '$x']);

const { value: nearlyEvals } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, 1, 'f', '(', 'message', 'user', 'string'),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom(...KEYS), tie('value'), { maxKeys: 3 }),
  ),
}));

test('whatever the fields hold, a case is named as malformed or can be judged', () => {
  const call = fc.record({ functionName: fc.constant('f'), result: nearlyEvals });
  const fields = fc.record({
    messages: fc.oneof(fc.constant([]), nearlyEvals),
    expectedCall: fc.array(fc.oneof(call, nearlyEvals), { maxLength: 2 }),
  });
  let judged = 0;
  fc.assert(
    fc.property(fields, nearlyEvals, (each, result) => {
      const [entry] = readEntries(JSON.stringify([each]), 'e.json');
      if (entry.problem) return /^(messages|expectedCall)/.test(entry.problem);
      judged++;
      return judge(entry.expected, [{ tool: 'f', args: {}, result }]).length > 0;
    }),
    { seed: 6, numRuns: 3000 },
  );
  expect(judged).toBeGreaterThan(300);
});

test('a damaged file is read or refused, and never crashes the reader', () => {
  const sound = JSON.stringify([{ messages: [ask('a')], ...ofCall({ result: { $gt: 1e20 } }) }]);
  const damage = fc.constantFrom('', '"', '{', ']', ',', '\\', '/*', '\0', '9'.repeat(30), 'e999');
  const wounds = fc.array(fc.tuple(fc.nat(sound.length), fc.nat(3), damage), { maxLength: 3 });
  fc.assert(
    fc.property(wounds, (each) => {
      const text = each.reduce(
        (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
        sound,
      );
      try {
        return readCases(text, 'e.json').length > 0;
      } catch (error) {
        return error instanceof InputError && error.message.startsWith('e.json');
      }
    }),
    { seed: 6, numRuns: 3000 },
  );
});

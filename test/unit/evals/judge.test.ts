import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../../src/core/runs/evals/judge/judge.ts';
import { matches } from '../../../src/core/runs/evals/judge/match-value.ts';
import { expectation, expects } from './support.ts';

const made = (tool, args = {}, result = null) => ({ tool, args, result });
const [a, b, c] = ['a', 'b', 'c'].map((name) => expects(name));
const maybe = (call) => ({ ...call, optional: true });
const range = (length) => [...Array(length).keys()];

function faultsOf(nodes, calls) {
  const list = typeof calls === 'string' ? calls.split('').map((name) => made(name)) : calls;
  return judge(expectation(nodes), list).map(({ faults }) => faults.join());
}
const passes = (nodes, calls) => faultsOf(nodes, calls).every((fault) => fault === '');

test.each([
  [null, [''], ['a']],
  [[a, b], ['ab'], ['ba', 'a', 'abb', '']],
  [
    [{ unordered: [a, b] }, c],
    ['abc', 'bac'],
    ['acb', 'ac'],
  ],
  [
    [maybe(a), a],
    ['a', 'aa'],
    ['', 'aaa'],
  ],
  [
    [{ unordered: [a, maybe(b)] }, c],
    ['ac', 'bac'],
    ['bc', 'acb'],
  ],
  [[{ unordered: [a, maybe(b)] }, b], ['ab', 'bab'], ['ba']],
  [[{ unordered: [{ ordered: [a, b] }, c] }], ['abc', 'cab'], ['acb', 'bac']],
  [[{ unordered: [{ unordered: [a, b] }, c] }], ['bac', 'cab'], ['acb']],
])('%j', (nodes, passing, failing) => {
  for (const calls of passing) expect(passes(nodes, calls), calls).toBe(true);
  for (const calls of failing) expect(passes(nodes, calls), calls).toBe(false);
});

test('one stray call is one fault, and shifts nothing after it', () => {
  expect(faultsOf([a, b], 'cab')).toEqual(['This call was not expected', '', '']);
  expect(faultsOf([a, b, c], 'ac')).toEqual(['', 'This call was not made', '']);
  expect(faultsOf([a], 'b')).toEqual(['Another tool was called']);
});

test('calls in the wrong order are told from missing ones', () => {
  expect(faultsOf([a, b], 'ba')).toEqual([
    'a was called, but not at this point',
    '',
    'This call was expected at another point',
  ]);
});

test('a wrong call of an unordered group stands beside the member that it was meant for', () => {
  const nodes = [{ unordered: [expects('a', { n: 1 }), b, expects('c', {}, { result: 'done' })] }];
  expect(faultsOf(nodes, [made('c'), made('b'), made('a', { n: 2 })])).toEqual([
    'result: expected "done", got null',
    '',
    'arguments.n: expected 1, got 2',
  ]);
});

function* permutations(items) {
  if (items.length === 0) yield [];
  for (const [index, item] of items.entries()) {
    for (const rest of permutations(items.toSpliced(index, 1))) yield [item, ...rest];
  }
}

/** Tries every order and every choice of optional calls. */
function oracle([node, ...rest], calls) {
  if (!node) return calls.length === 0;
  if (node.ordered) return oracle([...node.ordered, ...rest], calls);
  if (node.unordered) {
    return [...permutations(node.unordered)].some((order) => oracle([...order, ...rest], calls));
  }
  const [first] = calls;
  const takes = first?.tool === node.functionName && matches(node.arguments, first.args);
  return (takes && oracle(rest, calls.slice(1))) || (node.optional && oracle(rest, calls));
}

const leavesOf = (node) => (node.ordered ?? node.unordered)?.flatMap(leavesOf) ?? [node];

test('agrees with trying every order', () => {
  const { node } = fc.letrec((tie) => ({
    members: fc.array(tie('node'), { maxLength: 3 }),
    node: fc.oneof(
      { maxDepth: 3 },
      fc.record({
        functionName: fc.constantFrom('a', 'b'),
        arguments: fc.constantFrom({}, { n: 1 }, { n: 2 }, { n: { $gte: 1 } }),
        optional: fc.constantFrom(false, false, true),
      }),
      fc.record({ ordered: tie('members') }),
      fc.record({ unordered: tie('members') }),
    ),
  }));
  // Calls that are drawn from the expectation itself pass often enough to test both answers.
  const pair = fc
    .array(node, { maxLength: 4 })
    .map((unordered) => [{ unordered }])
    .filter(([root]) => leavesOf(root).length <= 7)
    .chain((nodes) => {
      const calls = leavesOf(nodes[0]).map(({ functionName, arguments: { n } }) =>
        made(functionName, { n: n === 2 ? 2 : 1 }),
      );
      const minLength = Math.max(0, calls.length - 2);
      return fc.tuple(fc.constant(nodes), fc.shuffledSubarray(calls, { minLength }));
    });
  const answers = [];
  fc.assert(
    fc.property(pair, ([nodes, calls]) => {
      const rows = judge(expectation(nodes), calls);
      answers.push(oracle(nodes, calls));
      expect(rows.every(({ faults }) => faults.length === 0)).toBe(answers.at(-1));
      expect(rows.flatMap(({ position }) => position ?? [])).toEqual([...calls.keys()]);
    }),
    { seed: 6, numRuns: 4000 },
  );
  expect(
    Math.min(...[true, false].map((each) => answers.filter((it) => it === each).length)),
  ).toBeGreaterThan(800);
});

test('large unordered groups are paired, not permuted', () => {
  const overlapping = range(300).map((n) => expects('a', { n: { $gte: n } }));
  const calls = range(300).map((n) => made('a', { n: 299 - n }));
  expect(passes([{ unordered: overlapping }], calls)).toBe(true);
  expect(passes([{ unordered: overlapping }], calls.with(0, made('a', { n: 0 })))).toBe(false);

  const withGroup = [{ unordered: [...overlapping, { ordered: [b, c] }] }];
  expect(passes(withGroup, calls.toSpliced(150, 0, made('b'), made('c')))).toBe(true);
  expect(passes(withGroup, calls.toSpliced(150, 0, made('c'), made('b')))).toBe(false);
});

test('so are many groups within one, alike or not', () => {
  const alike = [{ unordered: Array(200).fill({ ordered: [a, maybe(c), b] }) }];
  expect(passes(alike, 'ab'.repeat(199) + 'acb')).toBe(true);
  expect(passes(alike, 'ab'.repeat(199) + 'ba')).toBe(false);

  const distinct = [{ unordered: range(200).map((n) => ({ ordered: [expects('a', { n }), b] })) }];
  const calls = range(200).flatMap((n) => [made('a', { n: 199 - n }), made('b')]);
  expect(passes(distinct, calls)).toBe(true);
  expect(passes(distinct, [...calls.slice(0, -2), calls.at(-1), calls.at(-2)])).toBe(false);
});

test('groups that overlap in too many ways are refused, not searched for ever', () => {
  const groups = range(40).map((n) => ({ ordered: [expects('a', { n: { $gte: n } }), b] }));
  const calls = range(40).flatMap((n) => [made('a', { n: 39 - n }), made('b')]);
  const spoilt = [...calls.slice(0, -2), calls.at(-1), calls.at(-2)];
  expect(() => passes([{ unordered: groups }], spoilt)).toThrow('in too many ways');
});

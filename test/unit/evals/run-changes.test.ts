import { expect, test } from 'vitest';
import { EVAL_LIMITS } from '../../../src/core/runs/evals/limits.ts';
import { runChanges } from '../../../src/core/runs/evals/report/run-changes.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { baselineOf, runsOfFile } from '../../../src/ui/features/evals/runs/history.ts';
import { SeenTools } from '../../../src/ui/features/evals/runs/seen-tools.ts';
import { fakeHost } from '../../fakes/host.ts';

function runWith(start, { later = [], frame = {}, ...rest } = {}) {
  const [seen, host] = [new SeenTools(), fakeHost()];
  host.show(start, frame);
  seen.note(host.frames(), true);
  seen.note(fakeHost(later).frames(), false);
  const run = { number: 1, url: 'http://a.test/', results: [], ...seen.stored(new Masker()) };
  return JSON.parse(JSON.stringify({ ...run, ...rest }));
}

function compare(before, after) {
  const { changes, gaps } = runChanges(before, { ...after, number: 2 });
  return {
    changes: changes.map((each) => `${each.subject}: ${each.message ?? each.after}`),
    gaps: gaps.map(({ message }) => message),
  };
}

const takes = (properties) => ({ type: 'object', properties });

test('names added, removed and renamed tools, a changed query, and changes to a schema', () => {
  const long = 'word '.repeat(400);
  const before = runWith([
    { name: 'gone' },
    { name: 'find', description: 'Finds' },
    { name: 'add', description: `${long}old`, inputSchema: takes({ n: { type: 'integer' } }) },
  ]);
  const after = runWith(
    [
      { name: 'fresh' },
      { name: 'search', description: 'Finds' },
      {
        name: 'add',
        description: `${long}new`,
        inputSchema: takes({ n: { type: 'integer', maximum: 5 } }),
      },
    ],
    { url: 'http://a.test/?variant=b' },
  );
  expect(compare(before, after)).toEqual({
    changes: [
      'Start page: http://a.test/?variant=b',
      'fresh: The tool is new.',
      'search: The tool was renamed from find.',
      `Description of add: ${long}new`,
      expect.stringMatching(/^add: The parameter "n" .*maximum 5/),
      'gone: The tool was removed.',
    ],
    gaps: [],
  });
  expect(compare(after, after)).toEqual({ changes: [], gaps: [] });
});

test('a new description of a parameter is a change', () => {
  const [before, after] = ['A', 'B'].map((description) =>
    runWith([{ name: 'add', inputSchema: takes({ n: { description } }) }]),
  );
  expect(compare(before, after).changes).toHaveLength(1);
});

test.each([
  [
    'a page that the other run may not have reached',
    runWith([], { later: [{ name: 'pay' }] }),
    runWith([]),
  ],
  [
    'a start page that was still busy',
    runWith([{ name: 'pay' }]),
    runWith([], { frame: { busy: ['a script'] } }),
  ],
  [
    'an effect that is not known',
    runWith([{ name: 'pay', sideEffect: 'read' }]),
    runWith([{ name: 'pay', partial: true }]),
  ],
  [
    'a tool too large to keep',
    ...['a', 'b'].map((end) =>
      runWith([{ name: 'pay', description: end.padStart(EVAL_LIMITS.keptToolsSize) }]),
    ),
  ],
  [
    'a query that was not kept',
    runWith([], { lacksQuery: true }),
    runWith([], { url: 'http://a.test/?b' }),
  ],
])('%s is a gap, and no change', (_what, before, after) => {
  const { changes, gaps } = compare(before, after);
  expect(changes).toEqual([]);
  expect(gaps).not.toEqual([]);
});

const kept = (id, names, { stopped, ...rest } = {}) => ({
  id,
  file: { id: 'shop', name: 'evals.json' },
  results: [...names].map((name) => ({ name, fingerprint: name, trials: [{ stopped }] })),
  ...rest,
});

test('the baseline is an earlier, finished run of the same cases in the same file', () => {
  const runs = [
    kept('shown', 'abc'),
    kept('alone', 'a', { isPartial: true }),
    kept('stopped', 'abc', { stopped: true }),
    kept('foreign', 'abc', { file: { id: 'other', name: 'other.json' } }),
    kept('whole', 'abc'),
    kept('older', 'abc'),
  ];
  expect(baselineOf(runs[0], runs).id).toBe('whole');
  expect(baselineOf(runs[0], runs.slice(0, 4))).toBeUndefined();
});

test('a file that is opened again keeps its runs, and another of its name gets none', () => {
  const runs = [kept('run', 'ab')];
  expect(runsOfFile(runs, { id: 'new', name: 'evals.json' }, ['b', 'edited a'])).toEqual(runs);
  expect(runsOfFile(runs, { id: 'new', name: 'evals.json' }, ['other a'])).toEqual([]);
});

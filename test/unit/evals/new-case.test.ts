import { expect, test } from 'vitest';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { exactText } from '../../../src/core/runs/evals/file/exact.ts';
import { judge } from '../../../src/core/runs/evals/judge/judge.ts';
import { caseFromCalls, caseFromConversation } from '../../../src/core/runs/evals/file/new-case.ts';
import { readCases } from '../../../src/core/runs/evals/file/read-file.ts';
import { recordOf } from '../../fakes/records.ts';

const past = (tool, args, rest = {}) => ({
  record: recordOf({ tool, args, result: 'done', ...rest }),
});
const turn = (prompt, calls, answer = '') => ({
  prompt,
  steps: [
    { text: '', calls },
    { text: answer, calls: [] },
  ],
});

test('log rows become expected calls, with their results as mocks', () => {
  const rows = [past('a', { n: 1 }), past('b', {}, { result: '{"id":9007199254740993}' })];
  expect(caseFromCalls(rows, new Masker())).toMatchObject({
    name: 'a, b',
    expectedCall: [
      { functionName: 'a', arguments: { n: 1 }, mockOutput: 'done' },
      { functionName: 'b', mockOutput: { id: 9007199254740993n } },
    ],
  });
});

test('arguments that look like constraints are expected as they are', () => {
  const args = { filter: { $gt: 1 }, list: [{ $ref: '#' }] };
  const [{ expected }] = readCases(
    exactText([caseFromCalls([past('a', args)], new Masker())]),
    'e',
  );
  expect(judge(expected, [{ tool: 'a', args, result: null }])[0].faults).toEqual([]);
});

test('the last turn is expected, without the model’s slips, and earlier ones are history', () => {
  const slip = past('add', { n: 'two' }, { outcome: 'invalid' });
  const turns = [
    turn('Add one', [past('add', { n: 1 })], 'Added.'),
    turn('Two more', [slip, past('add', { n: 2 }), {}]),
  ];
  expect(caseFromConversation(turns, new Masker())).toMatchObject({
    name: 'Two more',
    messages: [
      { role: 'user', content: 'Add one' },
      { type: 'functioncall', name: 'add', arguments: { n: 1 } },
      { type: 'functionresponse', response: { result: 'done' } },
      { role: 'model', content: 'Added.' },
      { role: 'user', content: 'Two more' },
    ],
    expectedCall: [{ arguments: { n: 2 } }],
  });
  expect(caseFromConversation([turn('Hello', [])], new Masker()).expectedCall).toBeNull();
});

test('no password and no idempotency key ends up anywhere in a case', () => {
  const args = { user: 'ada', word: 'hunter22', idempotencyKey: 'key-0123456789' };
  const login = {
    ...past('login', args, { result: JSON.stringify(args) }),
    tool: { form: { autoSubmit: true, passwords: ['word'] } },
  };
  const turns = [
    turn('Log in with hunter22', [login], 'Used hunter22.'),
    turn('Again: hunter22', [login, past('note', { text: 'it is hunter22' })]),
  ];
  const saved = caseFromConversation(turns, new Masker());
  expect(exactText(saved)).not.toMatch(/hunter22|key-0123456789/);
  expect(saved.expectedCall[0].arguments).toEqual({ user: 'ada' });
});

const denied = past('pay', {}, { outcome: 'denied', sent: false });

test('a call that the user denied is not expected', () => {
  const calls = [past('search', {}), denied];
  for (const saved of [
    caseFromCalls(calls, new Masker()),
    caseFromConversation([turn('Buy it', calls)], new Masker()),
  ]) {
    expect(saved.expectedCall).toMatchObject([{ functionName: 'search' }]);
  }
});

test('a turn in which nothing happened does not become a case that forbids every call', () => {
  expect(() => caseFromConversation([{ prompt: 'Buy it', steps: [] }], new Masker())).toThrow(
    'did not answer',
  );
  expect(() => caseFromConversation([turn('Buy it', [denied])], new Masker())).toThrow(
    'reached its tool',
  );
  expect(() => caseFromCalls([denied], new Masker())).toThrow('reached its tool');
});

import { expect, test } from 'vitest';
import { proposeWording } from '../../../src/core/agent/wording/propose.ts';
import { mistakesByTool } from '../../../src/ui/features/evals/wording/mistakes.ts';
import { casesOf } from '../evals/support.ts';

const EVIDENCE = {
  tool: { name: 'get', description: 'Gets it', inputSchema: { properties: { id: {}, n: {} } } },
  others: [{ name: 'find', description: 'Finds products' }],
  mistakes: [{ request: 'Where is order 7?', expected: ['get({"id":7})'], made: [] }],
};

function propose(answer, requests = []) {
  const generate = async (request) => (requests.push(request), { message: { text: answer } });
  return proposeWording({ generate }, EVIDENCE, new AbortController().signal);
}

test('a proposal is asked for with the mistakes and without tools, and keeps only what is new', async () => {
  const requests = [];
  const parameters = { id: { description: ' The order ' }, n: '...', invented: 'Nothing' };
  const json = JSON.stringify({ description: 'Tracks an order', parameters });
  expect(await propose(`<think>{}</think>Here:\n\`\`\`json\n${json}\n\`\`\``, requests)).toEqual([
    { tool: 'get', text: 'Tracks an order' },
    { tool: 'get', parameter: 'id', text: 'The order' },
  ]);
  expect(requests[0].tools).toEqual([]);
  expect(requests[0].history[0].text).toMatch(/Finds products[^]*order 7[^]*"id":7[^]*no call/);
});

test.for(['I cannot help.', '{"description": "Gets it"}', '{"description": 5}'])(
  'an answer with no new description is shown as such: %s',
  async (answer) => {
    await expect(propose(answer)).rejects.toThrow(`no new description. It said: ${answer}`);
  },
);

test('only a model’s wrong calls in a case’s current form count as mistakes', () => {
  const rows = [
    { expected: { functionName: 'fine' }, actual: { functionName: 'fine' }, faults: [] },
    { expected: { functionName: 'get' }, actual: { functionName: 'find' }, faults: ['Another'] },
  ];
  const latest = (cause, model, isStale) => ({
    run: { model },
    result: { trials: [1, 2].map(() => ({ status: 'failed', cause, rows })) },
    isStale,
  });
  const results = [
    latest('wrong', 'm'),
    latest('page', 'm'),
    latest('wrong'),
    latest('wrong', 'm', true),
    undefined,
  ];
  const mistake = {
    request: 'Do it',
    expected: ['fine(…)', 'get(…)'],
    made: ['fine(…)', 'find(…)'],
  };
  expect([...mistakesByTool(casesOf(...results.map(() => ({}))), results)]).toEqual([
    ['get', [mistake]],
    ['find', [mistake]],
  ]);
});

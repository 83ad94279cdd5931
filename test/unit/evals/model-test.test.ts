import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { mockHost } from '../../../src/core/runs/evals/run/mock-host.ts';
import { scoreOf, totalsOf } from '../../../src/core/runs/evals/report/report.ts';
import { PROVIDERS } from '../../../src/models/providers.ts';
import { fakeHost } from '../../fakes/host.ts';
import { call, script, startFakeModel } from '../../fakes/model/server.ts';
import { ask, casesOf, expects, run } from './support.ts';

const addSchema = {
  type: 'object',
  properties: { n: { type: 'integer' }, idempotencyKey: { type: 'string' } },
};
const shop = () =>
  fakeHost([
    { name: 'cart.add', inputSchema: addSchema, execute: () => 'Added' },
    { name: 'fail', execute: () => Promise.reject(new Error('no seat')) },
  ]);

describe.each(['gemini', 'openai'] as const)('with %s', (provider) => {
  let fake;
  beforeAll(async () => {
    fake = await startFakeModel(provider);
    return () => fake.close();
  });
  beforeEach(() => void (fake.requests.length = 0));
  afterAll(() => expect(fake.refusals.filter((why) => !/key/i.test(why))).toEqual([]));

  const agentWith = (apiKey = fake.apiKey) => ({
    model: PROVIDERS[provider].createModel({ baseUrl: fake.baseUrl, apiKey }, fake.model),
  });
  async function tryCase(fields, replies, options = {}, newHost = shop) {
    fake.brain = script(...replies);
    const [result] = await run(casesOf(fields), newHost, { agent: agentWith(), ...options });
    return { ...result.trials[0], score: scoreOf(result) };
  }

  test('scores a call by the page’s name for the tool, and by the model’s own arguments', async () => {
    const args = { n: 2, idempotencyKey: 'mine' };
    const expectedCall = [expects('cart.add', args, { result: 'Added' })];
    expect(await tryCase({ expectedCall }, [call('cart_add', args), 'Done.'])).toMatchObject({
      status: 'passed',
      answer: 'Done.',
    });
  });

  test('a no-call case fails on any call, even of a tool that does not exist', async () => {
    expect(await tryCase({}, ['Which one?'])).toMatchObject({ status: 'passed' });
    expect(await tryCase({}, [call('invented'), 'Sorry.'])).toMatchObject({ cause: 'wrong' });
  });

  test('earlier calls reach the model as history, and are neither run nor scored', async () => {
    const host = shop();
    const messages = [
      ask('Add one'),
      { role: 'model', type: 'message', content: 'Adding.' },
      { role: 'model', type: 'functioncall', name: 'cart.add', arguments: { n: 1 } },
      { role: 'model', type: 'functioncall', name: 'unanswered' },
      {
        role: 'user',
        type: 'functionresponse',
        name: 'cart.add',
        response: { result: 'One added' },
      },
      { role: 'user', type: 'functionresponse', name: 'unasked', response: { total: 3 } },
    ];
    expect(await tryCase({ messages }, ['Done.'], {}, () => host)).toMatchObject({
      status: 'passed',
    });
    expect(host.calls).toEqual([]);
    expect(fake.requests[0].results).toMatchObject([
      { name: 'cart_add', args: { n: 1 }, response: { output: 'One added' } },
      { name: 'unanswered' },
      { name: 'unasked', response: { output: { total: 3 } } },
    ]);
  });

  test('a report holds neither the password that was expected nor the one that was sent', async () => {
    const expectedCall = [expects('cart.add', { password: 'hunter22' })];
    const trial = await tryCase({ expectedCall }, [
      call('cart_add', { password: 'swordfish' }),
      'I used swordfish.',
    ]);
    expect(trial.cause).toBe('wrong');
    expect(JSON.stringify(trial)).not.toMatch(/hunter22|swordfish/);
  });

  test('a case without a request is not sent', async () => {
    expect(await tryCase({ messages: [ask('')] }, ['Hm.'])).toMatchObject({ cause: 'case' });
    expect(fake.requests).toEqual([]);
  });

  test('mocked tools answer the model in the order of the file', async () => {
    const expectedCall = ['first', 'second'].map((mockOutput) =>
      expects('fail', {}, { mockOutput }),
    );
    const replies = [call('fail'), call('fail'), 'Done.'];
    const trial = await tryCase({ expectedCall }, replies, { isMocked: true }, (each) =>
      mockHost(shop(), each, false),
    );
    expect(trial.status).toBe('passed');
    expect(fake.requests.at(-1).results.map(({ response }) => response.output)).toEqual([
      'first',
      'second',
    ]);
  });

  test('the right call fails when the tool throws, through no fault of the model', async () => {
    const { cause, rows } = await tryCase({ expectedCall: [expects('fail')] }, [
      call('fail'),
      'Hm.',
    ]);
    expect([cause, rows[0].actual.error]).toEqual(['page', 'no seat']);
  });

  test('a repeated call may be expected, and an endless one is cut off', async () => {
    const [again, expectedCall] = [call('cart_add'), Array(5).fill(expects('cart.add'))];
    expect(await tryCase({ expectedCall }, [...Array(5).fill(again), 'Done.'])).toMatchObject({
      status: 'passed',
    });
    const endless = await tryCase({ expectedCall }, [again]);
    expect(endless).toMatchObject({ cause: 'wrong', message: expect.stringContaining('in a row') });
  });

  test('a denial ends the run, and is no wrong answer unless the call was', async () => {
    const host = shop();
    const options = { policy: async () => 'Not approved.' };
    const denied = await tryCase(
      { expectedCall: [expects('cart.add')] },
      [call('cart_add')],
      options,
      () => host,
    );
    expect(denied).toMatchObject({ cause: 'denied', message: 'Not approved.' });
    expect([host.calls.length, fake.requests.length]).toEqual([0, 1]);
    expect(await tryCase({}, [call('cart_add')], options)).toMatchObject({ cause: 'wrong' });
  });

  test('a provider’s failure lowers no pass rate, and is no pass either', async () => {
    const broken = { status: 400, json: { error: { message: 'Refused' } } };
    const { score } = await tryCase({}, ['Fine.', broken, 'Fine.'], { runs: 3 });
    expect(score).toEqual({ status: 'failed', cause: 'provider', passes: 2, scored: 2 });
  });

  test('after a refused key, no further case is tried', async () => {
    const results = await run(casesOf({}, {}, {}), shop, {
      agent: agentWith('wrong-key'),
      runs: 2,
    });
    expect(totalsOf(results)).toEqual({ passed: 0, failed: 1, errors: 1, skipped: 2 });
  });

  test('a page without tools passes no case', async () => {
    expect(await tryCase({}, ['Hm.'], { isMocked: true }, () => fakeHost())).toMatchObject({
      cause: 'page',
    });
  });
});

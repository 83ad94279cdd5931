import { expect, test, vi } from 'vitest';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { sharedTerminal } from '../../../src/cli/commands/eval/terminal.ts';
import { ModelError } from '../../../src/core/agent/model.ts';
import { JOBS } from '../../../src/core/runs/evals/run/jobs.ts';
import { Suite } from '../../../src/core/runs/evals/run/run-evals.ts';
import { MASK } from '../../../src/core/secrets/masked.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { caseOf, casesOf, expects } from './support.ts';

const REPLY = {
  message: { role: 'model', text: 'Hi.', calls: [] },
  usage: { input: 7, output: 2 },
};

/** Starts a suite whose model waits until the test answers or refuses each of `asked`. */
function start(cases, runs, concurrency) {
  const [asked, slots, done] = [[], [], []];
  const generate = ({ history, signal }) =>
    new Promise((resolve, refuse) => {
      asked.push({ prompt: history[0].text, answer: () => resolve(REPLY), refuse });
      signal.addEventListener('abort', refuse);
    });
  const stopper = new AbortController();
  const suite = new Suite(casesOf(...cases), runs, new Masker());
  const results = suite.run({
    concurrency,
    agent: { model: { name: 'held', maxTools: 10, generate } },
    policy: async () => true,
    isMocked: false,
    jobs: JOBS,
    signal: stopper.signal,
    async fresh(_, slot) {
      slots.push(slot);
      return pipelineOn(fakeHost([{ name: 'go' }]));
    },
    onProgress: ({ name }, _, isDone) => isDone && done.push(name),
  });
  const expectAsked = (...prompts) =>
    vi.waitFor(() => expect(asked.map(({ prompt }) => prompt)).toEqual(prompts));
  return { suite, results, asked, slots, done, stopper, expectAsked };
}

const named = (...names) => names.map((name) => caseOf(name));

test('a free slot takes the next case, and the results keep the order of the file', async () => {
  const { results, asked, slots, done, expectAsked } = start(named('a', 'b', 'c'), 1, 2);
  await expectAsked('a', 'b');
  asked[1].answer();
  await expectAsked('a', 'b', 'c');
  asked[2].answer();
  await vi.waitFor(() => expect(done).toEqual(['b', 'c']));
  asked[0].answer();
  expect(await results).toMatchObject(
    [...'abc'].map((name) => ({ name, trials: [{ status: 'passed', usage: REPLY.usage }] })),
  );
  expect(slots).toEqual([0, 1, 1]);
});

test('the runs of one case share the slots, and it is done once', async () => {
  const { results, asked, done, expectAsked } = start(named('a'), 3, 8);
  await expectAsked('a', 'a', 'a');
  for (const { answer } of asked) answer();
  expect(await results).toMatchObject([{ trials: { length: 3 } }]);
  expect(done).toEqual(['a']);
});

test('a case that lacks its password is tried once, however many slots are free', async () => {
  const prompt = `Log in with ${MASK}`;
  const { results, asked, slots, expectAsked } = start([caseOf(prompt, expects('go'))], 4, 4);
  await expectAsked(prompt);
  asked[0].answer();
  expect((await results)[0].trials).toMatchObject([{ lacksPassword: true }, { status: 'skipped' }]);
  expect(slots).toEqual([0]);
});

test('a refused key starts no later case, and lets those under way end', async () => {
  const { results, asked, done, expectAsked } = start(named('a', 'b', 'c'), 1, 2);
  await expectAsked('a', 'b');
  asked[0].refuse(new ModelError('setup', 'The key was refused.'));
  await vi.waitFor(() => expect(done).toEqual(['a', 'c']));
  asked[1].answer();
  const statuses = (await results).map(({ trials }) => trials[0].status);
  expect(statuses).toEqual(['failed', 'passed', 'skipped']);
});

test('a report in the middle names every case that is running, and Stop ends them all', async () => {
  const { suite, results, stopper, expectAsked } = start(named('a', 'b', 'c'), 1, 2);
  await expectAsked('a', 'b');
  const running = 'Crashed. This case was running, and may have acted.';
  const messages = suite.results('Crashed.').map(({ trials }) => trials[0].message);
  expect(messages).toEqual([running, running, 'Crashed.']);
  stopper.abort();
  expect(await results).toMatchObject(Array(3).fill({ trials: [{ stopped: true }] }));
});

test('the terminal asks one question at a time, and prints no progress into it', async () => {
  const [shown, answers] = [[], []];
  const askOnTerminal = ({ text }) => {
    shown.push(text);
    return new Promise((answer) => answers.push(answer));
  };
  const { ask, write } = sharedTerminal(askOnTerminal, (line) => shown.push(line));
  const { signal } = new AbortController();
  const put = (text, isApproved, stop = signal) =>
    ask({ text, isApprovedByNow: () => isApproved }, stop);
  const all = [
    put('First?'),
    put('Gone?', false, AbortSignal.abort()),
    put('Covered?', true),
    put('Last?'),
  ];
  await vi.waitFor(() => expect(shown).toEqual(['First?']));
  write('progress');
  expect(shown).toEqual(['First?']);
  answers[0]('tool');
  await vi.waitFor(() => expect(shown).toEqual(['First?', 'progress', 'Last?']));
  answers[1]('deny');
  expect(await Promise.all(all)).toEqual(['tool', 'deny', 'once', 'deny']);
});

import { describe, expect, test } from 'vitest';
import { call, PROVIDER_IDS } from '../../fakes/model/server.ts';
import { agentOn, outcomes } from './support.ts';

const echo = { name: 'echo', execute: (args) => args };
const refusal = (message) => ({ status: 400, json: { error: { message } } });
const streamOf = (...deltas) => ({
  events: [...deltas.map((delta) => ({ choices: [{ delta }] })), '[DONE]'],
});
const echoCall = (args = '{}') => ({
  tool_calls: [{ index: 0, id: 'a', function: { name: 'echo', arguments: args } }],
});

describe('what a server sends with a turn', () => {
  test.each([
    ['openai', '"reasoning_content":"Let me think"'],
    ['anthropic', '"thinking":"Let me think"'],
    ['openai-responses', '"encrypted_content":"'],
    ['gemini', '"thoughtSignature":"dHVybiAw"'],
  ])('goes back to %s, also after the tools have changed', async (provider, sentBack) => {
    const first = { ...call('echo'), reasoning: 'Let me think' };
    const { fake, run } = await agentOn(provider, [echo, { name: 'other' }], first, 'Done');
    const isOffered = ({ name }) => name === 'echo' || fake.requests.length === 0;
    const { answer, steps } = await run({ isOffered });
    expect([answer, steps[0].text, fake.refusals]).toEqual(['Done', '', []]);
    expect(steps.map(({ offered }) => offered.length)).toEqual([2, 1]);
    expect(steps[1].exchange.request).toContain(sentBack);
  });

  test("is joined from OpenRouter's pieces", async () => {
    const piece = (fields) => ({
      reasoning_details: [{ type: 'reasoning.text', index: 0, format: 'v1', ...fields }],
    });
    const sealed = { type: 'reasoning.encrypted', data: 'xyz', index: 1 };
    const first = streamOf(
      piece({ text: 'Let me ' }),
      piece({ text: 'think' }),
      piece({ text: '', signature: 'sig' }),
      { reasoning_details: [sealed], ...echoCall() },
      { reasoning: null, reasoning_details: [] },
    );
    const { fake, run } = await agentOn('openai', [echo], first, 'Done');
    await run();
    expect(fake.requests[1].body.messages[2].reasoning_details).toEqual([
      ...piece({ text: 'Let me think', signature: 'sig' }).reasoning_details,
      sealed,
    ]);
  });

  test('goes back from a conversation of version 1', async () => {
    const native = { provider: 'openai', content: [{ extra_content: { signature: 's' } }] };
    const history = [
      { role: 'model', text: '', calls: [{ id: 'a', name: 'echo', args: {} }], native },
      { role: 'tool', responses: [{}] },
    ];
    const { fake, goOn } = await agentOn('openai', [echo], 'Done');
    await goOn({ history });
    expect(fake.requests[0].body.messages[1].tool_calls).toMatchObject([
      { id: 'a', ...native.content[0] },
    ]);
  });

  test.each([
    ['openai', /"reasoning_content"/, "Property 'reasoning_content' is unsupported"],
    ['openai', /"stream_options"/, 'stream_options: Extra inputs are not permitted'],
    ['anthropic', /"block_binding"/, 'adaptive thinking is not supported on this model'],
    ['anthropic', /"signature"/, 'Invalid `signature` in `thinking` block'],
    ['openai-responses', /encrypted/, 'Encrypted content is not supported with this model.'],
  ])('%s: %s is left out once the server has refused it', async (provider, field, message) => {
    const first =
      provider === 'openai' ? streamOf({ reasoning_content: 'Hm' }, echoCall()) : call('echo');
    const brain = ({ body, results }) =>
      field.test(JSON.stringify(body))
        ? refusal(message)
        : ([first, call('echo')][results.length] ?? 'Done');
    const { fake, run } = await agentOn(provider, [echo], brain);
    expect((await run()).answer).toBe('Done');
    expect(fake.requests.filter(({ body }) => field.test(JSON.stringify(body)))).toHaveLength(1);
  });

  test("is stood in for on another model's turn, where the server demands it", async () => {
    const other = await agentOn('gemini', [echo], call('echo'), 'A');
    const demanding = ({ body }) =>
      body.messages[2].reasoning_content === ''
        ? 'B'
        : refusal('Missing `reasoning_content` field');
    const { goOn } = await agentOn('openai', [echo], demanding);
    expect((await goOn(await other.run())).answer).toBe('B');
  });
});

describe("a shape that is not OpenAI's", () => {
  test.each([
    [[{ type: 'text', text: 'Four ' }], [{ type: 'text', text: '4' }]],
    [{ text: 'Four ' }, 4],
    [
      [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] }, 'Four '],
      [{ odd: {} }, '4'],
    ],
  ])('is read as text where it is text: %j', async (...pieces) => {
    const reply = streamOf(...pieces.map((content) => ({ content })));
    const { run } = await agentOn('openai', [], reply);
    expect((await run()).answer).toBe('Four 4');
  });

  test('may give arguments as an object, whose numbers are still checked', async () => {
    const long = JSON.stringify(streamOf(echoCall({ n: 1 })).events[0]).replace(
      '"n":1',
      '"n":9007199254740993',
    );
    const replies = [streamOf(echoCall({ n: 1 })), { events: [long, '[DONE]'] }, 'Done'];
    const { host, run } = await agentOn('openai', [echo], ...replies);
    expect(outcomes(await run())).toEqual(['ok', 'invalid']);
    expect(host.calls).toEqual([{ tool: 'echo', args: { n: 1 } }]);
  });

  test('may come in one piece instead of a stream', async () => {
    const json = { choices: [{ message: { content: 'Whole' }, finish_reason: 'stop' }] };
    const { run } = await agentOn('openai', [], { status: 200, json });
    expect((await run()).answer).toBe('Whole');
  });
});

describe.each(PROVIDER_IDS)('%s', (provider) => {
  const data = 'iVBORw0KGgo'.repeat(1000);
  const content = [
    { type: 'image', data, mimeType: 'image/png' },
    { type: 'text', text: 'Peak month: March' },
  ];
  const chart = { name: 'chart', execute: () => ({ content }) };

  test("gets a result's image as an image, and its text whole", async () => {
    const { fake, run } = await agentOn(provider, [chart], call('chart'), 'March');
    expect((await run()).answer).toBe('March');
    const { images, results } = fake.requests[1];
    expect(images).toEqual([`data:image/png;base64,${data}`]);
    expect(results[0].response.output.content).toEqual([
      { ...content[0], data: '(image 1 of this result)' },
      content[1],
    ]);
  });

  test('gets the text alone if it refuses images, and the step says so', async () => {
    const blind = ({ images }) =>
      images.length > 0
        ? { status: 500, json: { error: { message: 'image input is not supported' } } }
        : 'March';
    const { fake, run, goOn, modelWith } = await agentOn(provider, [chart], call('chart'), blind);
    const model = modelWith();
    const result = await run({ model });
    expect(result.steps[1].warnings).toEqual([
      expect.stringMatching(/without their images.*not supported/),
    ]);
    expect(JSON.stringify(fake.requests[2].results)).toMatch(/Peak month.*could not be shown/);
    expect((await goOn(result, { model })).answer).toBe('March');
    expect(fake.requests.map(({ images }) => images.length)).toEqual([0, 1, 0, 0]);
  });

  test('is found to have cut the context, by its token count', async () => {
    const wordy = { name: 'echo', description: 'many plain words '.repeat(2000) };
    const { run } = await agentOn(provider, [wordy], { text: 'Cut', inputTokens: 4096 }, 'Whole');
    expect((await run()).steps[0].warnings).toEqual([
      expect.stringMatching(/cut the request.*4,096 tokens/),
    ]);
    expect((await run()).steps[0].warnings).toBeUndefined();
  });
});

test('a token count that stops growing shows a cut context too', async () => {
  const read = { name: 'read', execute: () => 'word '.repeat(500) };
  const replies = [
    { ...call('read'), inputTokens: 4000 },
    { text: 'Done', inputTokens: 4090 },
  ];
  const { run } = await agentOn('openai', [read], ...replies);
  expect((await run()).steps.map(({ warnings }) => warnings?.length)).toEqual([undefined, 1]);
});

test('images in data URLs are sent too, within the limits of a result and a request', async () => {
  const shots = (args) => ({
    svg: 'data:image/svg+xml;base64,AAAA',
    shots: [1, 2, 3, 4, 5].map((n) => `data:image/jpeg;base64,AA${args.turn}${n}`),
  });
  const replies = [1, 2, 3].map((turn) => call('shots', { turn }));
  const { fake, run } = await agentOn(
    'openai',
    [{ name: 'shots', execute: shots }],
    ...replies,
    'Done',
  );
  await run();
  const { images, results } = fake.requests[3];
  expect(images.map((url) => url.slice(-2)).join()).toBe('21,22,23,24,31,32,33,34');
  expect(results.map(({ response }) => 'images' in response)).toEqual([true, false, false]);
  expect(JSON.stringify(results[2].response)).toMatch(
    /do not take image\/svg.*image 4 of.*too many/,
  );
});

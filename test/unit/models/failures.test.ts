import { describe, expect, test } from 'vitest';
import { parseApiKey, parseBaseUrl } from '../../../src/models/connection.ts';
import { call, PROVIDER_IDS } from '../../fakes/model/server.ts';
import { agentOn, askOnce, outcomes } from './support.ts';

const failed = (fault, message) => ({
  kind: 'failed',
  fault,
  message: expect.stringMatching(message),
});
const never = new Promise(() => {});

describe.each(PROVIDER_IDS)('%s', (provider) => {
  test('a bad key is named as such, and not quoted', async () => {
    const { run, modelWith } = await agentOn(provider, []);
    const result = await run({ model: modelWith({ apiKey: 'wrong-secret-key' }) });
    expect(result.end).toEqual(failed('setup', /API key was not accepted/));
    expect(JSON.stringify(result)).not.toContain('wrong-secret-key');
  });

  test('an unknown model is named', async () => {
    const { run, modelWith } = await agentOn(provider, []);
    const { end } = await run({ model: modelWith({ name: 'retired-1' }) });
    expect(end).toEqual(failed('setup', /model retired-1 was not found/));
  });

  test('a wrong path blames the base URL, not the model', async () => {
    const { fake, run, modelWith } = await agentOn(provider, []);
    const { end } = await run({ model: modelWith({ baseUrl: `${fake.baseUrl}/wrong` }) });
    expect(end).toEqual(failed('setup', /\(404\).*Check the base URL\.$/));
  });

  test('a schema that is refused without a name is traced to its tool', async () => {
    const tools = ['a', 'b', 'cart.add', 'd', 'e'].map((name) => ({ name }));
    const json = {
      error: { message: "JSON schema conversion failed: Pattern must start with '^'" },
    };
    const brain = (request) =>
      request.tools.some(({ name }) => name === 'cart_add') ? { status: 400, json } : call('a');
    const { fake, host, run } = await agentOn(provider, tools, brain);
    const { end, steps } = await run();
    expect(end).toEqual(failed('refused', /Pattern must start.* The tool cart\.add was refused/));
    expect(steps[0].exchange.request).toContain('Do it');
    expect(fake.requests.filter(({ prompt }) => prompt === 'Do it')).toHaveLength(1);
    expect(host.calls).toEqual([]);
  });

  test('no tool is blamed when the server refuses every request alike', async () => {
    const json = { error: { message: 'The request does not match the schema.' } };
    const { run } = await agentOn(provider, [{ name: 'a' }], { status: 400, json });
    expect((await run()).end.message).toBe(
      'The server said (400): The request does not match the schema.',
    );
  });

  test('only Toolscope retries', async () => {
    const { fake, modelWith } = await agentOn(provider, [], { fail: 'quota', retrySeconds: 0 });
    await expect(askOnce(modelWith())).rejects.toMatchObject({ fault: 'busy' });
    expect(fake.hits).toHaveLength(1);
  });

  test('a server that cannot be reached is named', async () => {
    const { fake, run } = await agentOn(provider, []);
    await fake.close();
    expect((await run()).end).toEqual(failed('network', `Could not reach ${fake.baseUrl}`));
  });

  test('a redirect is not followed, so the key stays with its base URL', async () => {
    const elsewhere = (await agentOn(provider, [])).fake;
    const redirect = { status: 307, json: {}, headers: { location: elsewhere.baseUrl } };
    const { run } = await agentOn(provider, [], redirect);
    expect((await run()).end).toEqual(failed('setup', /redirects/));
    expect(elsewhere.hits).toEqual([]);
  });

  test('a server of another kind points at the base URL', async () => {
    const { run } = await agentOn(provider, [], { status: 200, json: '<html>' });
    expect((await run()).end).toEqual(failed('setup', /Check the base URL/));
  });

  test.each(['drop', 'end'])('a stream that is cut (%s) runs nothing', async (cut) => {
    const half = { ...call('pay'), cut };
    const { host, run, goOn } = await agentOn(provider, [{ name: 'pay' }], half, 'Back');
    const result = await run();
    expect(result.end).toEqual(failed('network', /connection broke/));
    expect(host.calls).toEqual([]);
    expect((await goOn(result)).answer).toBe('Back');
  });

  test('an error inside the stream is reported', async () => {
    const events = [{ error: { code: 500, message: 'Out of memory' } }];
    const { modelWith } = await agentOn(provider, [], { events });
    await expect(askOnce(modelWith())).rejects.toMatchObject({
      fault: 'busy',
      message: 'The server said: Out of memory.',
    });
  });

  test('Stop ends the request', async () => {
    const stop = new AbortController();
    const { fake, run } = await agentOn(provider, [], { text: 'Half way', hold: never });
    const result = await run({ signal: stop.signal, onStep: ({ text }) => text && stop.abort() });
    expect(result.end.kind).toBe('stopped');
    await expect.poll(() => fake.hangUps).toBe(1);
  });

  test('only the model request is repeated after a rate limit, as late as asked', async () => {
    const replies = [call('pay'), { fail: 'quota', retrySeconds: 0.05 }, 'Paid'];
    const { host, run } = await agentOn(provider, [{ name: 'pay' }], ...replies);
    const retries = [];
    const result = await run({ onStep: ({ retry }) => retry && retries.push(retry) });
    expect(result.answer).toBe('Paid');
    expect(retries).toMatchObject([
      { reason: expect.stringMatching(/Rate limit or quota/), waitMs: 50 },
    ]);
    expect(host.calls).toHaveLength(1);
  });

  test('Stop ends the wait, and the conversation is kept', async () => {
    const stop = new AbortController();
    const replies = [call('pay'), { fail: 'quota', retrySeconds: 100 }, 'Paid'];
    const { fake, run, goOn } = await agentOn(provider, [{ name: 'pay' }], ...replies);
    const result = await run({ signal: stop.signal, onStep: ({ retry }) => retry && stop.abort() });
    expect([result.end.kind, fake.requests.length]).toEqual(['stopped', 2]);
    expect(outcomes(result)).toEqual(['ok']);
    expect((await goOn(result)).answer).toBe('Paid');
  });

  test.each([
    [0, 4],
    [3600, 1],
  ])('a rate limit that asks for %d s gets %d requests', async (retrySeconds, requests) => {
    const { fake, run } = await agentOn(provider, [], { fail: 'quota', retrySeconds });
    expect((await run()).end).toEqual(failed('busy', /Rate limit.*Try again later/));
    expect(fake.requests).toHaveLength(requests);
  });

  test('an overload is retried', async () => {
    const stop = new AbortController();
    const { run } = await agentOn(provider, [], { fail: 'overload' });
    const retries = [];
    const onStep = ({ retry }) => retry && retries.push(retry) && stop.abort();
    await run({ signal: stop.signal, onStep });
    expect(retries).toMatchObject([{ reason: expect.stringMatching(/overloaded/), waitMs: 2000 }]);
  });
});

const candidate = (fields) => ({ events: [{ candidates: [fields] }] });

test.each([
  [
    'gemini',
    candidate({ content: {}, finishReason: 'MALFORMED_FUNCTION_CALL' }),
    /tool call.*MALF/,
  ],
  ['gemini', candidate({ content: { role: 'model' }, finishReason: 'STOP' }), /empty reply/],
  ['gemini', { events: [{ promptFeedback: { blockReason: 'OTHER' } }] }, /blocked.*OTHER/],
  ['gemini', { events: [{}] }, /empty reply/],
  ['gemini', { finishReason: 'SAFETY' }, /withheld.*SAFETY/],
  ['gemini', { ...call('pay'), finishReason: 'MAX_TOKENS' }, /token limit.*MAX_TOKENS/],
  ['gemini', { text: 'Half', finishReason: 'CONTINUATION' }, /token limit/],
  ['anthropic', { text: ' ' }, /empty reply/],
  ['anthropic', { text: 'No', finishReason: 'refusal' }, /withheld/],
  ['anthropic', { ...call('pay', '{"a":'), finishReason: 'max_tokens' }, /token limit/],
  ['anthropic', call('pay', '{"a" 1}'), /tool call.*invalid JSON/],
  ['openai-responses', { text: ' ' }, /empty reply/],
  ['openai-responses', { finishReason: 'content_filter' }, /withheld/],
  ['openai-responses', { ...call('pay'), finishReason: 'max_output_tokens' }, /token limit/],
  ['openai', { ...call('pay'), text: 'Half', finishReason: 'error' }, /broke off/],
  ['openai', { text: ' ' }, /empty reply/],
  ['openai', { finishReason: 'content_filter' }, /withheld/],
  ['openai', { ...call('pay'), finishReason: 'length' }, /token limit/],
])('%s, %j gives its reason and stays out of the history', async (provider, reply, reason) => {
  const { host, run, goOn } = await agentOn(provider, [{ name: 'pay' }], reply, 'Back');
  const result = await run();
  expect(result.end).toEqual(failed('unusable', reason));
  expect([result.history.length, host.calls.length]).toEqual([1, 0]);
  expect((await goOn(result)).answer).toBe('Back');
});

test.each([
  ['gemini', "Unknown name at 'tools[0].function_declarations[1].parameters_json_schema'"],
  ['anthropic', 'tools.1.custom.input_schema: JSON schema is invalid.'],
  ['openai-responses', "Invalid 'tools[1].description': string too long."],
  ['openai', "Invalid 'tools[1].function.description': string too long."],
  ['openai', "Invalid schema for function 'cart_add': 'x' is not valid."],
])("%s, %s names the page's tool", async (provider, message) => {
  const tools = [{ name: 'a' }, { name: 'cart.add' }];
  const { run } = await agentOn(provider, tools, { status: 400, json: { error: { message } } });
  expect((await run()).end).toEqual(failed('refused', / The tool cart\.add was refused/));
});

const raw = JSON.stringify({ error: { message: 'Bad turn order' } });

test.each([
  [
    400,
    [{ error: { message: 'This region is not served.' } }],
    'refused',
    ': This region is not served.',
  ],
  [
    400,
    { error: { message: 'Provider returned error', metadata: { raw } } },
    'refused',
    ': Provider returned error: Bad turn order.',
  ],
  [422, { detail: [{ msg: 'Field required' }] }, 'refused', ': Field required.'],
  [403, { error: 'Not in your country' }, 'setup', ': Not in your country.'],
  [429, { message: 'Exceeded, limit: 0' }, 'setup', /: Exceeded, limit: 0\. This key has no quota/],
  [503, { error: { message: 'model is not loaded' } }, 'busy', ': model is not loaded.'],
  [502, '<html><title>Bad Gateway</title><body>nginx</body></html>', 'busy', ': Bad Gateway.'],
  [500, { error: { message: 'Oops' } }, 'busy', ': Oops.'],
  [504, {}, 'busy', /^The server answered with status 504\.$/],
  [529, { error: { message: 'Overloaded' } }, 'busy', ': Overloaded.'],
  [501, { error: { message: 'No tools here' } }, 'refused', ': No tools here.'],
  [
    400,
    { error: { message: 'It exceeds the context size' } },
    'refused',
    /size\. The conversation is too long/,
  ],
  [
    200,
    { error: { message: 'No such route', code: 404 } },
    'setup',
    /No such route\. Check the base URL/,
  ],
])("a %d with %j gives the server's own words first", async (status, json, fault, words) => {
  const { modelWith } = await agentOn('openai', [], { status, json });
  const message =
    typeof words === 'string'
      ? `The server said (${status})${words}`
      : expect.stringMatching(words);
  await expect(askOnce(modelWith())).rejects.toMatchObject({ fault, message });
});

test.each([
  { type: 'error', code: 'invalid_prompt', message: 'Flagged' },
  { type: 'response.failed', response: { error: { code: 'invalid_prompt', message: 'Flagged' } } },
])('the Responses event $type is a failure', async (event) => {
  const { run } = await agentOn('openai-responses', [], { events: [event] });
  expect((await run()).end).toEqual(failed('refused', /^The server said: Flagged/));
});

test('a delay is read from the message where the header is hidden', async () => {
  const json = { error: { message: 'Rate limit reached. Please try again in 600.5s.' } };
  const { run } = await agentOn('openai', [], { status: 429, json });
  expect((await run()).end).toEqual(failed('busy', /wait of 600.5 s/));
});

test('an account without credit is not retried', async () => {
  const json = { error: { message: 'No quota.', code: 'insufficient_quota' } };
  const { fake, run } = await agentOn('openai', [], { status: 429, json });
  expect((await run()).end).toEqual(failed('setup', /out of credit/));
  expect(fake.requests).toHaveLength(1);
});

test('a base URL is tidied, and cannot carry a secret', () => {
  expect(parseBaseUrl(' HTTP://LocalHost:11434/v1/ ')).toBe('http://localhost:11434/v1');
  expect(() => parseBaseUrl('localhost:11434')).toThrow('must start with http');
  expect(() => parseBaseUrl('https://a.example/?key=secret')).toThrow(/^(?!.*secret).*query/);
  expect(() => parseBaseUrl('https://me:secret@a.example')).toThrow('password');
});

test('a pasted key is trimmed, and a broken one is refused without being quoted', () => {
  expect(parseApiKey(' abc\r\n')).toBe('abc');
  expect(() => parseApiKey('sec\u200bret')).toThrow(/^(?!.*sec).*Copy it again/);
});

test.for([
  [
    401,
    {
      type: 'authentication_error',
      message: 'CORS requests are not allowed for this Organization',
    },
    /forbids calls from a browser/,
  ],
  [
    429,
    {
      type: 'rate_limit_error',
      message: 'Stop',
      details: { error_code: 'enforced_spend_limit_reached' },
    },
    /spend limit is reached/,
  ],
  [
    400,
    { type: 'invalid_request_error', message: 'anthropic-workspace-id is required' },
    /ANTHROPIC_WORKSPACE_ID/,
  ],
])("Anthropic's %i %j is explained, and not tried again", async ([status, error, advice]) => {
  const { fake, run } = await agentOn('anthropic', [], { status, json: { type: 'error', error } });
  expect((await run()).end).toEqual(failed('setup', advice));
  expect(fake.requests).toHaveLength(1);
});

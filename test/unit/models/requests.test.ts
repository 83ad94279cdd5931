import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { offer } from '../../../src/core/agent/offer.ts';
import { PROVIDERS } from '../../../src/models/providers.ts';
import { toolOf } from '../../fakes/host.ts';
import { FUNCTION_NAME } from '../../fakes/model/rules.ts';
import { call, PROVIDER_IDS } from '../../fakes/model/server.ts';
import { SHARED_DATA, skipWithoutSharedData } from '../../support/shared-data.ts';
import { agentOn, askOnce, outcomes } from './support.ts';

const echo = { name: 'echo', execute: (args) => args };

describe.each(PROVIDER_IDS)('%s', (provider) => {
  test('streams an answer, and records the exchange without the key', async () => {
    const { fake, run } = await agentOn(provider, [], 'Grüße 👋 there');
    const texts = new Set();
    const { answer, steps } = await run({ onStep: ({ text }) => texts.add(text) });
    expect(answer).toBe('Grüße 👋 there');
    expect([...texts]).toEqual(['', 'Grüße 👋', answer]);
    expect(JSON.parse(steps[0].exchange.request)).toEqual(fake.requests[0].body);
    expect(steps[0].exchange.response).toContain('Grüße');
    expect(steps[0].usage.input).toBeGreaterThan(0);
    expect(JSON.stringify([steps, fake.hits[0].url])).not.toContain(fake.apiKey);
  });

  test('parallel calls are all answered in order, the denied one too', async () => {
    const calls = [1, 2, 3].map((n) => ({ name: 'echo', args: { n }, id: `id-${n}` }));
    const { fake, run } = await agentOn(provider, [echo], { text: 'On it.', calls }, 'Done');
    const result = await run({ policy: async ({ call }) => call.args.n !== 2 || 'No.' });
    expect(result.answer).toBe('Done');
    expect(
      fake.requests[1].results.map(({ response }) => response.output ?? response.error),
    ).toEqual([{ n: 1 }, 'Denied: No.', expect.stringMatching(/^Skipped: Not sent/)]);
    expect(JSON.stringify(fake.requests[1].body).match(/id-\d/g).join()).toBe(
      'id-1,id-2,id-3,id-1,id-2,id-3',
    );
  });

  test('a schema keeps its meaning, and checks the arguments', async () => {
    const inputSchema = {
      $schema: 'http://json-schema.org/draft-07/schema#',
      type: 'object',
      properties: { mode: { const: 'fast' }, note: { type: ['string', 'null'] } },
      additionalProperties: false,
    };
    const replies = [call('echo', { mode: 'slow' }), call('echo', { mode: 'fast' }), 'Done'];
    const { fake, run } = await agentOn(provider, [{ ...echo, inputSchema }], ...replies);
    expect(outcomes(await run())).toEqual(['invalid', 'ok']);
    expect(fake.requests[0].tools[0].parameters).toEqual(inputSchema);
    expect(fake.requests[1].results[0].response.error).toContain('/mode');
  });

  test('odd names and schemas make a request that is accepted', async () => {
    const names = ['cart.add', 'cart_add', '1st', 'x'.repeat(128), 'x'.repeat(127), '__proto__'];
    const schemas = [
      undefined,
      'broken',
      { type: 'string' },
      { properties: { list: { type: 'array' } } },
      { oneOf: [{ properties: { a: { const: 1 } } }, { properties: { a: { const: 2 } } }] },
    ];
    const tools = names.map((name, index) => ({ name, inputSchema: schemas[index] }));
    const callFirst = ({ tools }) => call(tools[0].name);
    const { fake, host, run } = await agentOn(provider, tools, callFirst, 'Done');
    expect((await run()).answer).toBe('Done');
    expect(fake.requests[0].tools.slice(0, 2).map(({ name }) => name)).toEqual([
      'cart_add_2',
      'cart_add',
    ]);
    expect(JSON.stringify(fake.requests[0].tools[4].parameters)).toContain('oneOf');
    expect(host.calls).toEqual([{ tool: 'cart.add', args: {} }]);
  });

  test("the tools of Google's demos are accepted", async (context) => {
    skipWithoutSharedData(context);
    const tools = JSON.parse(readFileSync(`${SHARED_DATA}/demo-tools.json`, 'utf8'));
    const { fake, run, modelWith } = await agentOn(provider, tools, 'Done');
    expect((await run()).answer).toBe('Done');
    expect(fake.requests[0].tools.length).toBe(Math.min(tools.length, modelWith().maxTools));
  });

  test('tools past the limit of the provider are left out, and counted', async () => {
    const tools = Array.from({ length: 600 }, (_, index) => ({ name: `tool${index}` }));
    const { fake, run } = await agentOn(provider, tools, 'Done');
    const { steps } = await run();
    expect(steps[0].leftOut).toBe(600 - fake.requests[0].tools.length);
    expect(steps[0].leftOut).toBeGreaterThan(0);
  });

  test('a result with $ref, or that is no object, is accepted', async () => {
    const results = [{ schema: { $ref: '#/a' } }, [1], 'plain', null];
    const calls = results.map(() => ({ name: 'next' }));
    const next = { name: 'next', execute: () => results.shift() };
    const { fake, run } = await agentOn(provider, [next], { calls }, 'Done');
    expect((await run()).answer).toBe('Done');
    expect(JSON.stringify(fake.requests[1].results[0].response.output)).toContain('#/a');
  });

  test('a literal that parsing changes is refused, and other large numbers are not', async () => {
    const calls = ['9007199254740993', '9007199254740992', '10000000000000000'].map((literal) => ({
      name: 'echo',
      args: `{"order":{"id":${literal}}}`,
    }));
    const { fake, host, run } = await agentOn(provider, [echo], { calls }, 'Done');
    expect(outcomes(await run())).toEqual(['invalid', 'ok', 'ok']);
    expect(fake.requests[1].results[0].response.error).toMatch(/\/order\/id.*9007199254740993/);
    expect(host.calls).toHaveLength(2);
  });

  test.each(PROVIDER_IDS)(
    'seeded messages are accepted, and the turns of another %s server',
    async (id) => {
      const other = await agentOn(
        id,
        [echo],
        { ...call('echo'), reasoning: 'Secret thought' },
        'A',
      );
      const seeded = [
        { role: 'user', text: 'What is in my cart?' },
        { role: 'model', text: '', calls: [{ name: 'cart.get', args: {} }] },
        { role: 'tool', responses: [{ $ref: 'x' }] },
      ];
      const { fake, host, goOn } = await agentOn(provider, [echo], 'B');
      expect((await goOn(await other.run({ history: seeded }))).answer).toBe('B');
      expect(fake.requests[0].prompts).toEqual(['What is in my cart?', 'Go on']);
      expect(JSON.stringify(fake.requests[0].body)).not.toMatch(/Secret thought|rs_\d/);
      expect(host.calls).toEqual([]);
    },
  );

  test('lists the models that can generate', async () => {
    const { fake } = await agentOn(provider, []);
    const expected = {
      gemini: ['gemini-flash-latest', 'gemini-pro-latest'],
      anthropic: ['claude-sonnet-5-6'],
      openai: ['local-model'],
      'openai-responses': ['local-model'],
    };
    const names = await PROVIDERS[provider].listModels(fake, new AbortController().signal);
    expect(names).toEqual(expected[provider]);
  });
});

test.each(['gemini', 'openai-responses'])('%s is told not to store the request', async (id) => {
  const { fake, run } = await agentOn(id, [], 'Done');
  await run();
  expect(fake.requests[0].body.store).toBe(false);
});

test.each(['openai', 'openai-responses', 'anthropic'])(
  '%s: a local server gets no key, and nothing from the environment',
  async (id) => {
    vi.stubEnv('OPENAI_ORG_ID', 'leak');
    vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'leak');
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-team: leak');
    onTestFinished(() => vi.unstubAllEnvs());
    const { fake, run } = await agentOn(id, [], 'Done');
    fake.apiKey = '';
    expect((await run()).answer).toBe('Done');
    expect(JSON.stringify(fake.hits[0].headers)).not.toMatch(
      /authorization|api-key|leak|stainless/,
    );
  },
);

test('anthropic: arguments that end too soon go back as an error to fix', async () => {
  const unfinished = ['{"a":', '{"a":1', '{"a":"b', '{"a":tru'].map((args) => call('echo', args));
  const { run } = await agentOn('anthropic', [echo], ...unfinished, call('echo', ''), 'Done');
  expect(outcomes(await run())).toEqual(['invalid', 'invalid', 'invalid', 'invalid', 'ok']);
});

test.each(['openai', 'openai-responses'])(
  '%s: broken JSON in the arguments goes back as an error to fix',
  async (id) => {
    const replies = [
      call('echo', "{'a': 1"),
      call('echo', '[1]'),
      call('echo', `{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`),
      call('echo', ''),
      'Done',
    ];
    const { fake, run } = await agentOn(id, [echo], ...replies);
    expect(outcomes(await run())).toEqual(['invalid', 'invalid', 'invalid', 'ok']);
    expect(fake.requests[1].results[0].response.error).toContain('Invalid JSON at line 1');
  },
);

test('openai: calls that share an index, or have no id, stay apart', async () => {
  const event = (fragment) => ({ choices: [{ delta: { tool_calls: [fragment] } }] });
  const whole = (n) => ({ name: 'echo', arguments: `{"n":${n}}` });
  const events = [
    event({ index: 0, id: 'a', function: whole(1) }),
    event({ index: 0, id: 'b', function: whole(2) }),
    event({ index: 1, function: whole(3) }),
    '[DONE]',
  ];
  const { host, run } = await agentOn('openai', [echo], { events }, 'Done');
  expect((await run()).answer).toBe('Done');
  expect(host.calls.map(({ args }) => args.n)).toEqual([1, 2, 3]);
});

test('anthropic: a parameter whose name it refuses gets an alias, and the page gets its own', async () => {
  const properties = { 'user[email]': { type: 'string' }, user_email_: { type: 'string' } };
  const inputSchema = { type: 'object', properties, required: ['user[email]'] };
  const fill = ({ tools: [{ parameters }] }) =>
    call('echo', { [parameters.required[0]]: 'a@b.c', user_email_: 'other' });
  const { host, run } = await agentOn('anthropic', [{ ...echo, inputSchema }], fill, 'Done');
  expect((await run()).answer).toBe('Done');
  expect(host.calls[0].args).toEqual({ 'user[email]': 'a@b.c', user_email_: 'other' });
});

test.each([
  ['gemini', '', /^https:\/\/generativelanguage\.googleapis\.com\/v1beta\/models\/m:/],
  ['anthropic', '', 'https://api.anthropic.com/v1/messages'],
  ['anthropic', 'http://127.0.0.1:1/v1', 'http://127.0.0.1:1/v1/messages'],
  ['openai', '', 'https://api.openai.com/v1/responses'],
  ['openai-responses', '', 'https://api.openai.com/v1/responses'],
  ['openai', 'http://127.0.0.1:1/v1', 'http://127.0.0.1:1/v1/chat/completions'],
])('%s with the base URL "%s" asks %s', async (id, given, expected) => {
  const sendsNothing = vi.fn(async () => new Response('', { status: 400 }));
  vi.stubGlobal('fetch', sendsNothing);
  onTestFinished(() => vi.unstubAllGlobals());
  const { defaultBaseUrl, createModel } = PROVIDERS[id];
  const model = createModel({ baseUrl: given || defaultBaseUrl, apiKey: 'key' }, 'm');
  await expect(askOnce(model)).rejects.toThrow('status 400');
  expect(sendsNothing.mock.calls[0][0]).toMatch(expected);
});

test('any names become distinct names that every provider takes', () => {
  const name = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^a{0,70}[._]?[23]?$/));
  const property = fc.property(fc.array(name), (names) => {
    const aliases = offer(names.map((each) => toolOf({ name: each }))).map((each) => each.name);
    expect(new Set(aliases).size).toBe(names.length);
    for (const alias of aliases) expect(alias).toMatch(FUNCTION_NAME);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

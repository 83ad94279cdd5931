import { expect, test } from 'vitest';
import { call } from '../../fakes/model/server.ts';
import { agentOn } from './support.ts';

const declared = (body) => body.tools[0].functionDeclarations;
const answerIn = (body) => body.contents[2].parts[0].functionResponse;

// A fake that lets these pass would make every other test of a provider prove nothing.
const BREACHES = {
  gemini: {
    'a dropped signature': (body) => delete body.contents[1].parts[0].thoughtSignature,
    'a changed call': (body) => (body.contents[1].parts[0].functionCall.args = { n: 2 }),
    'an unanswered call': (body) => (body.contents[2].parts = [{ text: 'Go on' }]),
    'a response with the wrong id': (body) => (answerIn(body).id = 'other'),
    'a response that is no object': (body) => (answerIn(body).response = 'text'),
    'a response with $ref': (body) => (answerIn(body).response = { output: { $ref: '#' } }),
    'const in parameters': (body) => (declared(body)[0].parameters = { const: 1 }),
    'a name with a space': (body) => (declared(body)[0].name = 'a b'),
    'one name twice': (body) => declared(body).push(declared(body)[0]),
    'no declarations': (body) => declared(body).pop(),
    'empty parts': (body) => (body.contents[0].parts = []),
  },
  anthropic: {
    'no max_tokens': (body) => delete body.max_tokens,
    'a temperature': (body) => (body.temperature = 0),
    'an unanswered call': (body) => (body.messages[2].content = 'Go on'),
    'changed thinking': (body) => (body.messages[1].content[0].thinking = 'Other'),
    'thinking from before the tools changed': (body) => delete body.thinking && body.tools.pop(),
    'an empty text': (body) => body.messages[1].content.push({ type: 'text', text: '' }),
    'a union at the top': (body) => (body.tools[0].input_schema.anyOf = []),
    'brackets in a property name': (body) => (body.tools[0].input_schema.properties['a[b]'] = {}),
  },
  'openai-responses': {
    'an unanswered call': (body) => body.input.pop(),
    'a call without its reasoning': (body) => body.input.splice(1, 1),
    'changed reasoning': (body) => (body.input[1].encrypted_content = 'other'),
    'a loose schema in strict mode': (body) => delete body.tools[0].strict,
    'a field of Chat Completions': (body) => (body.messages = []),
  },
  openai: {
    'dropped reasoning': (body) => delete body.messages[2].reasoning_content,
    'an unanswered call': (body) => body.messages.pop(),
    'a response with the wrong id': (body) => (body.messages[3].tool_call_id = 'other'),
    'broken arguments': (body) => (body.messages[2].tool_calls[0].function.arguments = '{'),
    'a name with a dot': (body) => (body.tools[0].function.name = 'a.b'),
    'a union at the top': (body) => (body.tools[0].function.parameters.anyOf = []),
    'no tools in the list': (body) => body.tools.pop(),
  },
};

test.each(Object.keys(BREACHES))(
  'the %s fake refuses each breach of its rules',
  async (provider) => {
    const first = { ...call('add', { n: 1 }), reasoning: 'Hm' };
    const { fake, run } = await agentOn(provider, [{ name: 'add' }], first, 'Done');
    const { url, request } = (await run()).steps[1].exchange;
    const { 'content-length': _, ...headers } = fake.hits[1].headers;
    const statusAfter = async (change) => {
      const body = JSON.parse(request);
      change(body);
      return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).status;
    };

    expect(await statusAfter(() => {})).toBe(200);
    for (const [name, breach] of Object.entries(BREACHES[provider])) {
      expect(await statusAfter(breach), name).toBe(400);
    }
  },
);

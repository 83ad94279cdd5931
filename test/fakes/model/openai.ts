import { checkRequest, refusal } from './openai-rules.ts';
import { halves } from './rules.ts';

const MODEL = 'local-model';

export function openaiApi() {
  let callCount = 0;

  return {
    model: MODEL,
    keyVariable: 'OPENAI_API_KEY',
    basePath: '/v1',
    eventEnd: '\n\n',

    route({ method, url, headers, body }, apiKey) {
      if (apiKey && headers.authorization !== `Bearer ${apiKey}`) {
        const given = headers.authorization?.replace('Bearer ', '');
        throw refusal(`Incorrect API key provided: ${given}.`, 401, 'invalid_api_key');
      }
      const route = `${method} ${url.pathname}`;
      if (route === 'GET /v1/models') {
        return { json: { object: 'list', data: [{ id: MODEL, object: 'model' }] } };
      }
      if (route !== 'POST /v1/chat/completions') throw refusal(`Invalid URL (${route})`, 404);
      const request = JSON.parse(body);
      if (request.model !== MODEL) {
        throw refusal(`The model \`${request.model}\` does not exist.`, 404, 'model_not_found');
      }
      checkRequest(request);
      return { view: viewOf(request) };
    },

    failure({ fail, retrySeconds }) {
      if (fail === 'overload') {
        return { status: 503, json: { error: { message: 'The engine is overloaded.' } } };
      }
      const error = { message: 'Rate limit reached.', code: 'rate_limit_exceeded' };
      return { status: 429, json: { error }, headers: { 'retry-after': String(retrySeconds) } };
    },

    events({ text = '', calls = [], finishReason }, { body }) {
      const chunk = (delta, reason = null) => ({
        object: 'chat.completion.chunk',
        choices: [{ index: 0, delta, finish_reason: reason }],
      });
      const fragments = calls.flatMap(({ name, args = {}, id = `call_${++callCount}` }, index) => [
        { index, id, type: 'function', function: { name, arguments: '' } },
        ...halves(typeof args === 'string' ? args : JSON.stringify(args)).map((piece) => ({
          index,
          function: { arguments: piece },
        })),
      ]);
      const usage = {
        prompt_tokens: Math.ceil(JSON.stringify(body).length / 4),
        completion_tokens: Math.ceil(JSON.stringify([text, calls]).length / 4),
      };
      return [
        ...halves(text).map((content) => chunk({ content })),
        ...fragments.map((fragment) => chunk({ tool_calls: [fragment] })),
        chunk({}, finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop')),
        ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
        '[DONE]',
      ];
    },
  };
}

function viewOf(body) {
  const { messages } = body;
  const prompts = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const latest = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const responses = latest.filter(({ role }) => role === 'tool');
  return {
    body,
    system: messages.find(({ role }) => role === 'system')?.content ?? '',
    prompts,
    prompt: prompts.at(-1),
    tools: (body.tools ?? []).map((tool) => tool.function),
    results: latest
      .flatMap((message) => message.tool_calls ?? [])
      .map((call, index) => ({
        name: call.function.name,
        args: JSON.parse(call.function.arguments),
        response: JSON.parse(responses[index].content),
      })),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { anthropicApi } from './anthropic.ts';
import { chatApi } from './chat.ts';
import { geminiApi } from './gemini.ts';
import { responsesApi } from './responses.ts';
import { Refusal } from './rules.ts';

const FAKE_KEY = 'fake-key-0123456789';

const APIS = {
  gemini: geminiApi,
  anthropic: anthropicApi,
  'openai-responses': responsesApi,
  openai: chatApi,
};

export const PROVIDER_IDS = Object.keys(APIS);

/**
 * A provider on loopback, which refuses what the real one refuses. `fake.brain` decides each reply.
 *
 * It gets a `View` of the request: see api.ts.
 *
 * It returns, or resolves to, the answer's text or an object with any of:
 * - `text`, and `calls: [{name, args}]`, where `args` as a string is sent as it is;
 * - `finishReason`, in the provider's own words;
 * - `reasoning`, which must then come back with the turn;
 * - `inputTokens`, in place of the real count;
 * - `fail`: 'quota' (with `retrySeconds`) or 'overload';
 * - `status` and `json`, or `events`: a raw response;
 * - `cut`: 'drop' breaks the connection after the first piece, and 'end' closes it there;
 * - `hold`: a promise that the stream waits for after its first piece.
 */
export async function startFakeModel(provider: keyof typeof APIS, brain = script('Hello.')) {
  const api = APIS[provider]();
  const fake = {
    provider,
    brain,
    model: api.model,
    /** Set it to '' for a local server that wants none. */
    apiKey: FAKE_KEY,
    /** What the brain was asked. */
    requests: [],
    /** Why each request that broke a rule was refused. */
    refusals: [],
    /** Every request but preflights, as `{method, url, headers}`. */
    hits: [],
    /** How many replies the client hung up on. */
    hangUps: 0,
    baseUrl: '',
    /** For the CLI. */
    flags: [],
    env: { [api.keyVariable]: FAKE_KEY },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  async function answer(request, response) {
    const { method, url, headers } = request;
    fake.hits.push({ method, url, headers });
    const body = await readText(request);
    const routed = api.route(
      { method, url: new URL(url, fake.baseUrl), headers, body },
      fake.apiKey,
    );
    if (routed.json) return sendJson(response, 200, routed.json);

    fake.requests.push(routed.view);
    response.on('close', () => (fake.hangUps += response.writableEnded ? 0 : 1));
    const thought = await fake.brain(routed.view);
    const reply = typeof thought === 'string' ? { text: thought } : thought;
    const failure = reply.fail ? api.failure(reply) : reply;
    if (failure.status) return sendJson(response, failure.status, failure.json, failure.headers);
    await stream(response, reply.events ?? api.events(reply, routed.view), reply, api);
  }

  const server = createServer((request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-expose-headers', 'retry-after');
    if (request.method === 'OPTIONS') {
      const allowed = request.headers['access-control-request-headers'] ?? '';
      return response.writeHead(204, { 'access-control-allow-headers': allowed }).end();
    }
    answer(request, response).catch((error) => {
      fake.refusals.push(error.message);
      if (error instanceof Refusal) sendJson(response, error.status, error.json);
      else sendJson(response, 500, { error: { message: `The fake failed: ${error.stack}` } });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  fake.baseUrl = `http://127.0.0.1:${server.address().port}${api.basePath}`;
  fake.flags = ['--provider', provider, '--base-url', fake.baseUrl, '--model', fake.model];
  return fake;
}

/** A brain that gives these replies in order, then the last one for ever. A function is asked. */
export function script(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[Math.min(next++, replies.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

/** A reply of one call. */
export function call(name, args = {}) {
  return { calls: [{ name, args }] };
}

function sendJson(response, status, json, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(json));
}

async function stream(response, events, { cut, hold }, { eventEnd, namesEvents }) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  // Anthropic's streams begin with events that hold nothing yet.
  const first = events.findIndex(({ type }) => !type?.endsWith('_start'));
  for (const [index, event] of (cut ? events.slice(0, first + 1) : events).entries()) {
    const name = namesEvents ? `event: ${event.type ?? 'error'}\n` : '';
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    await new Promise((resolve) => response.write(`${name}data: ${data}${eventEnd}`, resolve));
    if (index >= first) await hold;
  }
  if (cut === 'drop') response.socket?.end();
  else response.end();
}

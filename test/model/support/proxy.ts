import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

/** How each API says "call a tool", and "call none". */
const CHOICES = {
  '/v1/chat/completions': { call: 'required', answer: 'none' },
  '/v1/responses': { call: 'required', answer: 'none' },
  '/v1/messages': { call: { type: 'any' }, answer: { type: 'none' } },
};

/**
 * Stands between Toolscope and the model's server, and keeps each request as
 * `{body, status, response, hungUp}`. While `proxy.choose(body)` gives 'call' or 'answer', it sets
 * the request's `tool_choice`. The tool, its arguments and every word are still the model's own.
 * `proxy.temperature` replaces the server's 0.
 */
export async function startProxy(target, replyTokens) {
  const proxy = { exchanges: [], choose: () => undefined, temperature: undefined };

  async function forward(request, response) {
    const { method, url } = request;
    let text = await readText(request);
    const exchange = { body: text && JSON.parse(text), response: '', hungUp: false };
    if (text) proxy.exchanges.push(exchange);
    const choice = exchange.body.tools && CHOICES[url]?.[proxy.choose(exchange.body)];
    // Anthropic's requests have a limit of their own, which outranks the server's.
    const limit = replyTokens && exchange.body.max_tokens && { max_tokens: replyTokens };
    const changes = { tool_choice: choice, temperature: proxy.temperature, ...limit };
    if (text) text = JSON.stringify({ ...exchange.body, ...changes });

    const headers = { ...request.headers, 'content-length': Buffer.byteLength(text) };
    const upstream = httpRequest(target + url, { method, headers, agent: false }).end(text);
    response.on('close', () => {
      exchange.hungUp = !response.writableEnded;
      upstream.destroy();
    });
    const [answer] = await once(upstream, 'response');
    exchange.status = answer.statusCode;
    answer.setEncoding('utf8').on('data', (piece) => (exchange.response += piece));
    await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
  }

  const server = createServer((request, response) =>
    forward(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

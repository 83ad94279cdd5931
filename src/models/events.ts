import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { tryParseJson } from '../core/base/json/try-parse.ts';
import { ownValue } from '../core/base/json/value.ts';
import type { Transport } from './transport.ts';

interface Post {
  url: string;
  headers: Record<string, string>;
  body: object;
}

/** Posts JSON, and gives the server-sent events of the answer. */
export async function* postForEvents(
  transport: Transport,
  { url, headers, body }: Post,
): AsyncGenerator<EventSourceMessage> {
  const response = await transport.fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  // The transport ends the request. Cancelling would throw if the server had just hung up.
  yield* response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .values({ preventCancel: true });
}

/** As `postForEvents`, for an API whose events are typed JSON. An error among them is thrown. */
export async function* postForJsonEvents<Event>(
  transport: Transport,
  post: Post,
): AsyncGenerator<Event> {
  for await (const { event: name, data } of postForEvents(transport, post)) {
    const event = tryParseJson(data);
    const error = ownValue(event, 'error');
    if (error || name === 'error') throw transport.failureInStream(error || (event ?? data));
    if (name === 'ping' || data === '') continue;
    if (event === undefined) throw new Error('An event is not JSON.');
    yield event as Event;
  }
}

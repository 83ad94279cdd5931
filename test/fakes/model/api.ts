import type { IncomingHttpHeaders } from 'node:http';

/** One provider's side of a fake. See server.ts. */
export interface FakeApi<Body> {
  model: string;
  keyVariable: string;
  basePath: string;
  eventEnd: string;
  /** Each event has an `event:` line with its `type`. */
  namesEvents?: true;
  /** Throws a Refusal for a request that the real API refuses. */
  route(request: Hit, apiKey: string): { json: object } | { view: View<Body> };
  failure(reply: Reply): { status: number; json: object; headers?: Record<string, string> };
  events(reply: Reply, view: View<Body>): (object | string)[];
}

export interface Hit {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A request in the same terms for every provider. */
export interface View<Body> {
  body: Body;
  system: string;
  prompts: string[];
  prompt?: string;
  tools: { name: string; description?: string | null; parameters?: unknown }[];
  /** The calls since the last prompt. */
  results: { name: string; args: unknown; response: unknown }[];
  /** Every image in the request, as a data URL. */
  images: string[];
}

export interface Reply {
  text?: string;
  calls?: { name: string; args?: object | string; id?: string }[];
  reasoning?: string;
  finishReason?: string;
  inputTokens?: number;
  fail?: 'quota' | 'overload';
  retrySeconds?: number;
}

/** Text as a stream gives it: in pieces. */
export function halves(text: string): string[] {
  const characters = Array.from(text);
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean);
}

export const argumentsText = (args: object | string = {}): string =>
  typeof args === 'string' ? args : JSON.stringify(args);

/** About as many as a real tokenizer counts. */
export function tokensIn(value: unknown): number {
  return JSON.stringify(value).match(/\p{L}{1,6}|\d{1,3}|[^\p{L}\d\s]+/gu)!.length;
}

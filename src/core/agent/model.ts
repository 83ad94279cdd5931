import type { Json, JsonObject, Problem } from '../json/value.ts';
import type { OfferedTool } from './offer.ts';

/** A call as the model wrote it. */
export interface ModelCall {
  /** The provider's id, where it gave one. */
  id?: string;
  name: string;
  args: Json;
  /** Why the arguments cannot be sent as they were written: broken JSON, or a changed number. */
  problems?: Problem[];
}

export interface ModelMessage {
  role: 'model';
  text: string;
  calls: ModelCall[];
  /** The turn in its provider's own form, which that provider needs back unchanged. */
  native?: { provider: string; content: Json };
}

/** History for any provider. A `tool` message answers each call of the message before it, in order. */
export type Message =
  { role: 'user'; text: string } | ModelMessage | { role: 'tool'; responses: JsonObject[] };

/** What went over the wire. It never holds the key. */
export interface Exchange {
  url: string;
  request: string;
  status?: number;
  response: string;
}

export interface ModelRequest {
  system: string;
  history: readonly Message[];
  tools: readonly OfferedTool[];
  signal: AbortSignal;
  /** Gets each new piece of the answer's text. */
  onText?: (piece: string) => void;
  /** Called once the request has ended, however it did. */
  onExchange?: (exchange: Exchange) => void;
}

export interface Usage {
  input: number;
  output: number;
}

export interface ModelReply {
  /** Has text or calls: an empty reply is a ModelError. */
  message: ModelMessage;
  usage?: Usage;
}

export interface Model {
  name: string;
  /** The most tools that the provider takes in one request. */
  maxTools: number;
  /** Makes one request. Rejects with a ModelError, or with anything once the signal has aborted. */
  generate(request: ModelRequest): Promise<ModelReply>;
}

export type ModelFault =
  /** The key, the model's name or the base URL is wrong. */
  | 'setup'
  /** A rate limit or an overload: the same request may work later. */
  | 'busy'
  | 'network'
  /** The provider would not take the request. */
  | 'refused'
  /** It answered, with nothing that can be used. */
  | 'unusable';

/** The provider failed, as opposed to answering wrongly. The message says what to do. */
export class ModelError extends Error {
  override name = 'ModelError';
  readonly fault: ModelFault;
  readonly retryAfterMs?: number;

  constructor(fault: ModelFault, message: string, retryAfterMs?: number) {
    super(message);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}

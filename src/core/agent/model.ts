import type { Json, JsonObject, Problem } from '../base/json/value.ts';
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
  /**
   * The turn in its provider's own form, which that provider needs back unchanged. `author` is a hash
   * of the server and the model that wrote it.
   */
  native?: { provider: string; author?: string; content: Json };
}

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'] as const;

export interface ModelImage {
  mimeType: (typeof IMAGE_TYPES)[number];
  /** Base64. */
  data: string;
}

/** Answers each call of the message before it, in order. */
export interface ToolMessage {
  role: 'tool';
  responses: JsonObject[];
  /** The images of each response. Absent if none has any. */
  images?: ModelImage[][];
}

/** History for any provider. */
export type Message = { role: 'user'; text: string } | ModelMessage | ToolMessage;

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
  /** What the model may not have got, such as a part of the context or an image. */
  warnings?: string[];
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
  /** A rate limit, an overload or a server error: the same request may work later. */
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

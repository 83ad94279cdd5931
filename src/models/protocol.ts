import type { ModelReply, ModelRequest } from '../core/agent/model.ts';
import type { Transport } from './transport.ts';

/** What a request says, apart from who listens to it. */
export type Prompt = Pick<ModelRequest, 'system' | 'history' | 'tools'>;

/** One provider API. It makes every request through the transport that it is given. */
export interface Protocol<Body = unknown> {
  /**
   * Servers differ in what they take, and say so only by refusing a request. Each entry names
   * another way to write the request, and matches the refusal that calls for it.
   */
  fallbacks?: Record<string, RegExp>;
  requestBody(model: string, prompt: Prompt, fallbacks: ReadonlySet<string>): Body;
  send(transport: Transport, body: Body, request: SendRequest): Promise<ModelReply>;
  listModels(transport: Transport): Promise<string[]>;
}

export interface SendRequest extends Pick<ModelRequest, 'tools' | 'onText'> {
  model: string;
}

import { ModelError, type Exchange } from '../core/agent/model.ts';
import { tryParseJson } from '../core/base/json/try-parse.ts';
import { ownValue } from '../core/base/json/value.ts';
import { LIMITS } from '../core/base/limits.ts';
import { duration } from '../core/base/text.ts';
import { CORS_ADVICE, failureOf, type Subject } from './failure.ts';
import type { Connection } from './provider.ts';

/** A local model may take minutes to load. */
const SILENCE_LIMIT_MS = 240_000;

export const CUT_OFF = 'The connection broke before the reply was complete. Try again.';

/** Carries a request to a provider. It records the bytes each way, and explains any failure. */
export class Transport {
  readonly connection: Connection;
  readonly #subject: Subject;
  readonly #onAccepted?: () => void;
  readonly #abort = new AbortController();
  #exchange: Exchange = { url: '', request: '', response: '' };
  #failure?: ModelError;
  #silenceLimitMs = SILENCE_LIMIT_MS;
  #silence?: ReturnType<typeof setTimeout>;

  constructor(connection: Connection, subject: Subject = {}, onAccepted?: () => void) {
    this.connection = connection;
    this.#onAccepted = onAccepted;
    this.#subject = subject;
  }

  /** Runs `work`, which makes its request through `this.fetch`, and ends the request after it. */
  async run<T>(
    {
      signal,
      onExchange,
      silenceLimitMs = SILENCE_LIMIT_MS,
    }: { signal: AbortSignal; onExchange?: (exchange: Exchange) => void; silenceLimitMs?: number },
    work: () => Promise<T>,
  ): Promise<T> {
    const stop = (): void => this.#abort.abort();
    this.#silenceLimitMs = silenceLimitMs;
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      throw this.#explain(error);
    } finally {
      signal.removeEventListener('abort', stop);
      clearTimeout(this.#silence);
      stop();
      onExchange?.({ ...this.#exchange, response: this.#withoutKey(this.#exchange.response) });
    }
  }

  /** The response's text so far. */
  get received(): string {
    return this.#exchange.response;
  }

  readonly fetch = async (url: string, init: RequestInit): Promise<Response> => {
    const request = typeof init.body === 'string' ? init.body : '';
    this.#exchange = { url, request, response: '' };
    this.#expectMore();
    // A redirect would carry the key, and the page's data, to an address that nobody entered.
    const options = {
      signal: this.#abort.signal,
      redirect: 'manual',
      credentials: 'omit',
    } as const;
    const response = await fetch(url, { ...init, ...options });
    this.#exchange.status = response.status;
    const { status, headers } = response;
    const recorded = new Response(response.body?.pipeThrough(this.#recorder()) ?? '', { headers });
    if (response.ok) {
      this.#onAccepted?.();
      return recorded;
    }
    const body = this.#withoutKey(await recorded.text());
    throw (this.#failure = failureOf({ url, status, headers, body }, this.#subject));
  };

  /** The failure for an error that came after status 200. */
  failureInStream(error: unknown): ModelError {
    const body = this.#withoutKey(JSON.stringify({ error }));
    return failureOf({ url: this.#exchange.url, headers: new Headers(), body }, this.#subject);
  }

  #recorder(): TransformStream<Uint8Array, Uint8Array> {
    const decoder = new TextDecoder();
    return new TransformStream({
      transform: (bytes, controller) => {
        this.#expectMore();
        this.#exchange.response += decoder.decode(bytes, { stream: true });
        if (this.received.length <= LIMITS.resultSize) return controller.enqueue(bytes);
        this.#giveUp(new ModelError('unusable', 'The reply is past the limit of 32 MB.'));
      },
    });
  }

  #expectMore(): void {
    clearTimeout(this.#silence);
    const message = `The server sent nothing for ${duration(this.#silenceLimitMs)}. Try again.`;
    this.#silence = setTimeout(
      () => this.#giveUp(new ModelError('network', message)),
      this.#silenceLimitMs,
    );
  }

  #giveUp(failure: ModelError): void {
    this.#failure = failure;
    this.#abort.abort();
  }

  #explain(error: unknown): ModelError {
    if (this.#failure) return this.#failure;
    if (error instanceof ModelError) return error;
    const { baseUrl } = this.connection;
    if (this.#exchange.status === undefined) {
      const advice = `Check your connection, the base URL, and that the server is running.${CORS_ADVICE}`;
      return new ModelError('network', `Could not reach ${baseUrl}. ${advice}`);
    }
    const sent = ownValue(tryParseJson(this.received), 'error');
    if (sent) return this.failureInStream(sent);
    return /^\s*(data:|:|event:|$)/.test(this.received)
      ? new ModelError('network', CUT_OFF)
      : new ModelError('setup', `${baseUrl} did not answer as this API does. Check the base URL.`);
  }

  /** Servers quote a wrong key back. A very short one is a placeholder, and may be any word. */
  #withoutKey(text: string): string {
    const { apiKey } = this.connection;
    return apiKey.length < 8 ? text : text.replaceAll(apiKey, '[key]');
  }
}

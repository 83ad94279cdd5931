export interface Meta {
  /** Nothing was changed. */
  dryRun?: boolean;
  /** This is the answer to an earlier call with the same `idempotencyKey`. */
  replayed?: boolean;
  [key: string]: unknown;
}

export interface Success<Data = unknown> {
  status: 'ok';
  data: Data;
  meta: Meta;
}

export interface Failure {
  status: 'error';
  code: string;
  message: string;
  meta: Meta;
}

export type Envelope<Data = unknown> = Success<Data> | Failure;

export function ok<Data = null>(data: Data = null as Data, meta: Meta = {}): Success<Data> {
  return { status: 'ok', data, meta };
}

export function fail(code: string, message: string, meta: Meta = {}): Failure {
  return { status: 'error', code, message, meta };
}

export function withMeta(envelope: Envelope, meta: Meta): Envelope {
  return { ...envelope, meta: { ...envelope.meta, ...meta } };
}

/** What a handler returned, as an envelope. Any other value is the data of a success. */
export function toEnvelope(returned: unknown): Envelope {
  const { status, data, code, message, meta } = Object(returned) as Record<string, unknown>;
  if (status === 'error') {
    return fail(
      typeof code === 'string' ? code : 'handler_failed',
      typeof message === 'string' ? message : 'The tool failed.',
      { ...(meta as Meta) },
    );
  }
  const isSuccess = status === 'ok' && 'data' in (returned as object);
  return isSuccess ? ok(data, { ...(meta as Meta) }) : ok(returned);
}

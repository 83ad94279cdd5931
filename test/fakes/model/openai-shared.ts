import type { FakeApi, Hit } from './api.ts';
import { FUNCTION_NAME, holds, Refusal } from './rules.ts';

// What OpenAI's two APIs have in common.

const MODEL = 'local-model';
const NOT_AT_TOP = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'];

export function refusal(message: string, status = 400, code: string | null = null): Refusal {
  return new Refusal(status, { message, type: 'invalid_request_error', param: null, code });
}

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw refusal(message);
}

export const OPENAI: Omit<FakeApi<never>, 'route' | 'events'> = {
  model: MODEL,
  keyVariable: 'OPENAI_API_KEY',
  basePath: '/v1',
  eventEnd: '\n\n',
  failure({ fail, retrySeconds }) {
    if (fail === 'overload') {
      return { status: 503, json: { error: { message: 'The engine is overloaded.' } } };
    }
    const error = { message: 'Rate limit reached.', code: 'rate_limit_exceeded' };
    return { status: 429, json: { error }, headers: { 'retry-after': String(retrySeconds) } };
  },
};

/** Checks the key, the path and the model, and hands a request for `path` to `read`. */
export function routeTo<Body extends { model?: string }>(
  path: string,
  read: (request: Body) => ReturnType<FakeApi<Body>['route']>,
): FakeApi<Body>['route'] {
  return ({ method, url, headers, body }: Hit, apiKey) => {
    if (apiKey && headers.authorization !== `Bearer ${apiKey}`) {
      const given = headers.authorization?.replace('Bearer ', '');
      throw refusal(`Incorrect API key provided: ${given}.`, 401, 'invalid_api_key');
    }
    const route = `${method} ${url.pathname}`;
    if (route === 'GET /v1/models') {
      return { json: { object: 'list', data: [{ id: MODEL, object: 'model' }] } };
    }
    if (route !== `POST ${path}`) throw refusal(`Invalid URL (${route})`, 404);
    const request = JSON.parse(body) as Body;
    if (request.model !== MODEL) {
      throw refusal(`The model \`${request.model}\` does not exist.`, 404, 'model_not_found');
    }
    return read(request);
  };
}

export function checkFunctions(
  functions: { name: string; parameters?: Record<string, unknown> | null }[],
): void {
  demand(functions.length > 0, "Invalid 'tools': empty array.");
  demand(functions.length <= 128, "Invalid 'tools': array too long. Expected at most 128.");
  const names = new Set();
  for (const [index, { name, parameters }] of functions.entries()) {
    demand(FUNCTION_NAME.test(name) && !names.has(name), `Invalid 'tools[${index}].name'.`);
    names.add(name);
    const invalid = `Invalid schema for function '${name}':`;
    demand(
      parameters?.type === 'object' && NOT_AT_TOP.every((key) => !(key in parameters)),
      `${invalid} schema must have type 'object' and not have ${NOT_AT_TOP.join('/')} at the top level.`,
    );
    demand(parameters.properties, `${invalid} object schema missing properties.`);
    demand(
      !holds(parameters, (each) => each.type === 'array' && !each.items),
      `${invalid} array schema missing items.`,
    );
  }
}

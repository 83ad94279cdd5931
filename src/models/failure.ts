import { ModelError, type ModelFault } from '../core/agent/model.ts';
import type { OfferedTool } from '../core/agent/offer.ts';
import { duration } from '../core/base/text.ts';
import { serverWords } from './server-words.ts';

/** What a request was about, for the wording of its failure. */
export interface Subject {
  model?: string;
  tools?: readonly OfferedTool[];
}

/** An error as a server sent it. The key has been taken out of its body. */
export interface ServerError {
  url: string;
  /** Absent for an error that came as an event, after the stream began with status 200. */
  status?: number;
  headers: Headers;
  body: string;
}

/** The server would not take the request as it was written. Written otherwise, it may. */
export class Refusal extends ModelError {
  /** The server's own words, and a sentence that quotes them. */
  readonly said: string;
  readonly quote: string;
  /** `tool`: it named a tool. `schema`: it refused a schema without saying whose. */
  readonly subject?: 'tool' | 'schema';

  constructor(
    { said, quote }: Pick<Refusal, 'said' | 'quote'>,
    advice = '',
    subject?: Refusal['subject'],
  ) {
    super('refused', `${quote} ${advice}`.trim());
    this.said = said;
    this.quote = quote;
    this.subject = subject;
  }
}

/** Only an extension has an origin that a server could refuse. It starts with a space. */
export const CORS_ADVICE =
  globalThis.location?.protocol === 'chrome-extension:'
    ? ' The server must allow extensions by CORS: for Ollama, set OLLAMA_ORIGINS=chrome-extension://* and restart it.'
    : '';

const BAD_KEY = /API_KEY_INVALID|"authentication_error"/;
const NO_CREDIT = /"insufficient_quota"|"billing_error"|credit balance is too low/;
const TOO_LONG =
  /context[ _](size|length|window)|prompt is too long|input token count|too many tokens/i;
const ABOUT_SCHEMA = /schema|grammar|pattern|\$ref|\bref loop/i;
const ABOUT_IMAGES = /\b(images?|image_url|vision|multimodal)\b/i;

/** Words a server's error: its own reason first, then our advice where any applies. */
export function failureOf(error: ServerError, { model, tools = [] }: Subject): ModelError {
  const { body, headers } = error;
  const status = error.status ?? statusInStream(body);
  // A browser shows a redirect that it did not follow as status 0.
  if (status < 400)
    return new ModelError('setup', 'The server redirects. Enter the final base URL.');

  const said = serverWords(body);
  const words = { said, quote: quoteOf(said, error.status) };
  const failure = (fault: ModelFault, advice: string, waitMs?: number): ModelError =>
    new ModelError(fault, `${words.quote} ${advice}`.trim(), waitMs);

  if (status === 401 && /\bCORS\b|browser/i.test(said)) {
    return failure(
      'setup',
      'The key may be right, but its organisation forbids calls from a browser. Use the command line, or a key of another organisation.',
    );
  }
  if (status < 500 && body.includes('anthropic-workspace-id')) {
    return failure(
      'setup',
      'Give the workspace in the model settings, or as ANTHROPIC_WORKSPACE_ID.',
    );
  }
  if (body.includes('enforced_spend_limit_reached'))
    return failure('setup', 'The spend limit is reached. Raise it, or wait for its next period.');
  if (status === 401 || BAD_KEY.test(body)) {
    return failure('setup', 'The API key was not accepted. Check it, or enter another.');
  }
  if (status === 403) return failure('setup', said ? '' : `Check the key.${CORS_ADVICE}`);
  if (status === 402 || NO_CREDIT.test(body)) {
    return failure('setup', 'The account is out of credit. Check its plan and billing.');
  }
  if (status === 429 && /\blimit: 0(?![\d.]\d)/.test(body)) {
    return failure(
      'setup',
      'This key has no quota for this model. Pick another, or check its plan.',
    );
  }
  if (status === 404 && !ABOUT_IMAGES.test(said)) {
    return failure('setup', notFoundAdvice(said, error.url, model));
  }
  // Local servers answer some requests that they will never take with a 500.
  if (status !== 429 && status <= 500) {
    const refusal = refusalOf(words, tools);
    if (refusal) return refusal;
  }
  if (!mayPass(status) || headers.get('x-should-retry') === 'false') return new Refusal(words);
  const waitMs = retryDelay(body, headers);
  const cause = status === 429 ? 'Rate limit or quota reached.' : '';
  const wait = waitMs === undefined ? '' : `It asks for a wait of ${duration(waitMs)}.`;
  return failure('busy', `${cause} ${wait}`.trim(), waitMs);
}

export function blameTool(words: Pick<Refusal, 'said' | 'quote'>, { tool }: OfferedTool): Refusal {
  const advice = `The tool ${tool.name} was refused. Fix its schema, or switch it off.`;
  return new Refusal(words, advice, 'tool');
}

function quoteOf(said: string, status: number | undefined): string {
  if (!said) return status ? `The server answered with status ${status}.` : 'The server failed.';
  return `The server said${status ? ` (${status})` : ''}: ${said}${/[.!?…]$/.test(said) ? '' : '.'}`;
}

function statusInStream(body: string): number {
  const [, code] = /"(?:code|status)":\s*"?([45]\d\d)\b/.exec(body) ?? [];
  if (code) return Number(code);
  if (/"rate_limit/.test(body)) return 429;
  return /"(invalid_|image_|context_length)/.test(body) ? 400 : 500;
}

/** The statuses that the providers' own SDKs retry, less those that say "never". */
function mayPass(status: number): boolean {
  return [408, 409, 429].includes(status) || (status >= 500 && status !== 501 && status !== 505);
}

function notFoundAdvice(said: string, url: string, model: string | undefined): string {
  // An answer to a wrong path often repeats the path, which has the model's name for Gemini.
  const reason = said.replaceAll(new URL(url).pathname, '');
  if (model && (/\bmodels?\b/i.test(reason) || reason.includes(` ${model}`))) {
    return `The model ${model} was not found. Pick another.`;
  }
  return /endpoints? found/i.test(said) ? '' : 'Check the base URL.';
}

function refusalOf(
  words: Pick<Refusal, 'said' | 'quote'>,
  tools: readonly OfferedTool[],
): Refusal | undefined {
  const { said } = words;
  if (TOO_LONG.test(said)) {
    const advice =
      'The conversation is too long for the model. Start a new one, offer fewer tools, or give the server a larger context.';
    return new Refusal(words, advice);
  }
  const tool = namedTool(said, tools);
  if (tool) return blameTool(words, tool);
  if (ABOUT_SCHEMA.test(said)) return new Refusal(words, '', 'schema');
  return ABOUT_IMAGES.test(said) ? new Refusal(words) : undefined;
}

function namedTool(said: string, tools: readonly OfferedTool[]): OfferedTool | undefined {
  const [, index] =
    /function_?declarations\[(\d+)\]/i.exec(said) ??
    /\btools[.[](\d+)\]?\.(?:function|custom|name|description|parameters|input_schema)\b/.exec(
      said,
    ) ??
    [];
  const [, name] = /(?:function|tool) ['"`]([\w-]+)['"`]/i.exec(said) ?? [];
  const named = ABOUT_SCHEMA.test(said) ? tools.find((each) => each.name === name) : undefined;
  return tools[Number(index)] ?? named;
}

/** From Gemini's `RetryInfo`, from `Retry-After`, or from the message, as CORS may hide the header. */
function retryDelay(body: string, headers: Headers): number | undefined {
  const text =
    /"retryDelay":\s*"([\d.]+s)"/.exec(body)?.[1] ??
    headers.get('retry-after') ??
    /try again in ([\d.]+s)/i.exec(body)?.[1] ??
    '';
  const ms = /^[\d.]+s?$/.test(text) ? parseFloat(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.ceil(ms));
}

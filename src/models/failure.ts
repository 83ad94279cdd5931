import { ModelError } from '../core/agent/model.ts';
import type { OfferedTool } from '../core/agent/offer.ts';
import { tryParseJson } from '../core/json/try-parse.ts';
import { ownValue, type Json } from '../core/json/value.ts';
import { duration } from '../core/wording.ts';

/** What a request was about, for the wording of its failure. */
export interface Subject {
  model?: string;
  tools?: readonly OfferedTool[];
  /** For servers that refuse an extension's origin: how to let it in. Starts with a space. */
  corsAdvice?: string;
}

const QUOTED_LENGTH = 500;

/** Words an HTTP error. Both APIs, and the servers that copy them, send `{error: {message}}`. */
export function failureOf(
  { status, headers }: Pick<Response, 'status' | 'headers'>,
  body: string,
  subject: Subject,
): ModelError {
  const json = tryParseJson(body);
  const error = ownValue(json, 'error') ?? json;
  const said = [ownValue(error, 'message'), error].find((each) => typeof each === 'string');
  const quote = said ? ` The server said: ${said.trim().slice(0, QUOTED_LENGTH)}` : '';
  const failure = (fault: ModelError['fault'], text: string): ModelError =>
    new ModelError(fault, text + quote);

  // A browser shows a redirect that it did not follow as status 0.
  if (status < 400) return failure('setup', 'The server redirects. Enter the final base URL.');
  if (status === 401 || body.includes('API_KEY_INVALID')) {
    return failure('setup', 'The API key was not accepted. Check it, or enter another.');
  }
  if (status === 403) {
    return failure('setup', `Access was refused (403). Check the key.${subject.corsAdvice ?? ''}`);
  }
  if (status === 404) {
    return subject.model && said
      ? failure('setup', `The model ${subject.model} was not found. Pick another.`)
      : failure('setup', 'The server has no such API (404). Check the base URL.');
  }
  if (status === 402 || ownValue(error, 'code') === 'insufficient_quota') {
    return failure('setup', 'The account is out of credit. Check its plan and billing.');
  }
  if (status === 429 || status === 503) return busy(status, retryDelay(error, headers, said));
  if (status >= 500) return failure('refused', `The server failed (${status}). Try again.`);
  const tool = refusedTool(said ?? '', subject.tools ?? []);
  return tool
    ? failure('refused', `The tool ${tool} was refused. Mend its schema, or switch it off.`)
    : failure('refused', `The request was refused (${status}).`);
}

function busy(status: number, waitMs: number | undefined): ModelError {
  const cause =
    status === 429 ? 'Rate limit or quota reached (429)' : 'The model is overloaded (503)';
  const wait = waitMs === undefined ? '' : `: the server asks for a wait of ${duration(waitMs)}`;
  return new ModelError('busy', `${cause}${wait}.`, waitMs);
}

/** From Gemini's `RetryInfo`, from `Retry-After`, or from the message: CORS may hide the header. */
function retryDelay(error: Json | undefined, headers: Headers, said = ''): number | undefined {
  const details = ownValue(error, 'details');
  const delays = Array.isArray(details) ? details.map((each) => ownValue(each, 'retryDelay')) : [];
  const text =
    delays.find((each) => typeof each === 'string') ??
    headers.get('retry-after') ??
    /try again in ([\d.]+s)/i.exec(said)?.[1] ??
    '';
  const ms = /^[\d.]+s?$/.test(text) ? parseFloat(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.ceil(ms));
}

function refusedTool(said: string, tools: readonly OfferedTool[]): string | undefined {
  const [, index] =
    /function_?declarations\[(\d+)\]/i.exec(said) ?? /tools\[(\d+)\]\.function\b/.exec(said) ?? [];
  const [, name] = /function '([\w-]+)'/.exec(said) ?? [];
  return (tools[Number(index)] ?? tools.find((each) => each.name === name))?.tool.name;
}

/** An error that comes as an event, after the stream began with status 200. */
export function failureInStream(error: Json, subject: Subject): ModelError {
  const code = ownValue(error, 'code');
  const status = typeof code === 'number' && code >= 400 ? code : 500;
  return failureOf({ status, headers: new Headers() }, JSON.stringify({ error }), subject);
}

import { tryParseJson } from '../base/json/try-parse.ts';
import { isJsonObject, ownValue, type Json, type JsonObject } from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import type { Execution, ThrownError } from '../tools/host.ts';
import { clip, count } from '../base/text.ts';

/**
 * Most results are not failures, and parsing a large one is slow. Escaped quotes are MCP's text.
 * Each branch starts with fixed text: one that is tried at every quote is ten times slower.
 */
const MAY_BE_FAILURE = /errors?\b|"(?:success|ok)\\*"(?:\s|\\+[nrt])*:\s*false|"field\\*"/i;

/** "Error: …", "TypeError: …", "Error 404" and "Error saving the list", but not "Error rate: 2%". */
const ERROR_TEXT =
  /^\s*(?:\w{0,40}error\s*:|error\s*(?:$|[-–—!]|\d{3}\b|(?:\w+ing|in|on|while|when|during|occurred)\b))/i;

/** A text whose later lines start with a level too is a log that the tool was asked for. */
const LOG_LINE = /\n\W{0,2}(?:error|warn(?:ing)?|info|debug)\b/i;

/** A wrapper may wrap a result that is in MCP's shape already. */
const MAX_WRAPPERS = 3;

/** The failure that a tool reports in its result, in any of the ways that real tools do. */
export function returnedFailure(text: string, wrappers = 0): ThrownError | undefined {
  if (ERROR_TEXT.test(text)) return LOG_LINE.test(text) ? undefined : failure(text.trim());
  if (wrappers > MAX_WRAPPERS || !/^\s*["{[]/.test(text) || !MAY_BE_FAILURE.test(text)) return;
  const value = tryParseJson(text);
  if (typeof value === 'string') return returnedFailure(value, wrappers + 1);
  if (Array.isArray(value)) return fieldFailure(value);
  return isJsonObject(value) ? (wrappedFailure(value, wrappers) ?? ownFailure(value)) : undefined;
}

/** A result as it may travel: judged while it is whole, and then cut to the limit. */
export function withinResultLimit(text: string): Execution {
  if (text.length <= LIMITS.resultSize) return { kind: 'returned', text };
  const left = count(text.length - LIMITS.resultSize, 'character');
  return {
    kind: 'returned',
    text: text.slice(0, LIMITS.resultSize),
    failure: returnedFailure(text),
    note: `The result is past the limit of 32 MB: its last ${left} were left out.`,
  };
}

/** In MCP's `{content, structuredContent}`, the tool's own result is inside. */
function wrappedFailure(result: JsonObject, wrappers: number): ThrownError | undefined {
  const { structuredContent } = result;
  const [first, ...others] = textsOf(result);
  // Several texts are a list, and only a JSON object at its head speaks for the whole call.
  const speaks = first !== undefined && (others.length === 0 || first.trimStart().startsWith('{'));
  return (
    (isJsonObject(structuredContent) ? ownFailure(structuredContent) : undefined) ??
    (speaks ? returnedFailure(first, wrappers + 1) : undefined)
  );
}

function ownFailure(result: JsonObject): ThrownError | undefined {
  const { error, errors, message, code } = result;
  const [firstError] = Array.isArray(errors) ? errors : [];
  const saysSo =
    result.isError === true ||
    result.status === 'error' ||
    result.success === false ||
    result.ok === false;
  const deniesIt = result.success === true || result.ok === true || result.status === 'ok';
  const hasOnlyErrors = hasOnly(result, ['errors', 'extensions', 'message']);
  const refusal = hasOnlyErrors && Array.isArray(errors) ? fieldFailure(errors) : undefined;
  if (refusal) return refusal;
  // GraphQL fails with `errors` and no data. Any other list of errors may be what was asked for.
  const isGraphql = result.data === null || (hasOnlyErrors && isGraphqlError(firstError));
  const hasError = isError(error) || (isGraphql && firstError !== undefined);
  if (!saysSo && (deniesIt || !hasError)) return undefined;

  const inner = [error, firstError].flatMap((each) => [each, ownValue(each, 'message')]);
  const words = [message, ...inner, result.reason, ...textsOf(result)].find(isText);
  return failure(words, [code, ownValue(error, 'code')].find(isText));
}

/** A form's refusal: a list that says of each wrong field what is wrong, and nothing else. */
function fieldFailure(list: Json[]): ThrownError | undefined {
  const isFieldError = (each: Json): each is JsonObject =>
    hasOnly(each, ['field', 'message', 'value', 'code']) &&
    isText(each.field) &&
    isText(each.message);
  if (list.length === 0 || !list.every(isFieldError)) return undefined;
  return failure(
    list.map(({ field, message }) => `${field as string}: ${message as string}`).join('\n'),
  );
}

function isGraphqlError(error: Json | undefined): boolean {
  return hasOnly(error, ['message', 'locations', 'path', 'extensions']) && isText(error.message);
}

function hasOnly(value: Json | undefined, keys: string[]): value is JsonObject {
  return isJsonObject(value) && Object.keys(value).every((key) => keys.includes(key));
}

function isError(value: Json | undefined): boolean {
  if (!isJsonObject(value)) return value === true || isText(value);
  return isText(value.message) || value.code != null;
}

function isText(value: Json | undefined): value is string {
  return typeof value === 'string' && value !== '';
}

function textsOf({ content }: JsonObject): string[] {
  return Array.isArray(content) ? content.map((part) => ownValue(part, 'text')).filter(isText) : [];
}

function failure(message = 'The tool returned a failure.', name = 'ToolError'): ThrownError {
  return { name: clip(name), message: clip(message) };
}

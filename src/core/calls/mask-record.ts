import type { CallRecord } from './record.ts';
import { tryParseJson } from '../json/try-parse.ts';
import { LIMITS } from '../limits.ts';
import type { Trace, TracedRequest } from '../tools/trace.ts';
import { clip } from '../wording.ts';
import type { SourcePlace } from '../tools/source-place.ts';
import type { Password } from '../secrets/arguments.ts';
import type { SecretHints } from '../secrets/fields.ts';
import { MASK, type Masker } from '../secrets/masker.ts';
import { replaceJsonValues } from '../secrets/json-text.ts';
import { isSecretParameter } from '../secrets/urls.ts';

/** One text field of a multipart body. */
const FORM_PART = /(; name="([^"\r\n]*)"\r\n\r\n)([^\r\n]+)/g;

/** A call that is safe to store or report, and the values that were taken out of its arguments. */
export function maskRecord(
  masker: Masker,
  tool: SecretHints,
  record: CallRecord,
): { record: CallRecord; passwords: Password[] } {
  const scope = masker.scope();
  const { frame, error, problems, trace, findings, location } = record;
  scope.learnText(record.url);
  scope.learnText(frame?.url ?? '');
  const { args, passwords } = scope.split(tool, record.args);
  const masked: CallRecord = {
    ...record,
    args,
    url: scope.text(record.url),
    frame: frame && { ...frame, url: scope.text(frame.url) },
    result: scope.text(record.result),
    error: scope.value(error),
    location: location && maskPlace(scope, location),
    problems: problems?.map((problem) => ({ ...problem, message: scope.text(problem.message) })),
    agentError: scope.text(record.agentError),
    note: scope.text(record.note),
    trace: trace && maskTrace(scope, trace),
    findings: findings?.map((finding) => ({ ...finding, message: scope.text(finding.message) })),
  };
  return { record: masked, passwords };
}

function maskPlace(scope: Masker, { file, excerpt, ...place }: SourcePlace): SourcePlace {
  const masked = excerpt && { ...excerpt, lines: scope.value(excerpt.lines) };
  return { file: scope.text(file), ...place, excerpt: masked };
}

/** Masks the texts that come from the page. A secret in one URL is also masked in the others. */
export function maskTrace(scope: Masker, trace: Trace): Trace {
  for (const request of trace.requests ?? []) learnRequest(scope, request);
  const mask = <Part>(parts: Part[], ...keys: (keyof Part)[]): Part[] =>
    parts.map((part) => {
      const masked = { ...part };
      for (const key of keys) if (key in (part as object)) masked[key] = scope.value(part[key]);
      return masked;
    });
  const { requests, errors, dialogs, storage, tools, navigatedTo } = trace;
  return {
    ...trace,
    ...(requests && { requests: requests.map((each) => maskRequest(scope, each)) }),
    ...(errors && { errors: mask(errors, 'message', 'stack') }),
    ...(dialogs && { dialogs: mask(dialogs, 'message', 'answer') }),
    ...(storage && { storage: mask(storage, 'key') }),
    ...(tools && { tools: scope.value(tools) }),
    ...(navigatedTo && { navigatedTo: scope.text(navigatedTo) }),
  };
}

/** The body is masked before it is cut, so that no part of a secret is left at its end. */
export function maskRequest(
  scope: Masker,
  request: TracedRequest,
  bodySize: number = LIMITS.traceBody,
): TracedRequest {
  learnRequest(scope, request);
  const { url, requestBody } = request;
  const masked = { ...request, url: scope.text(url) };
  if (requestBody === undefined) return masked;
  return { ...masked, requestBody: clip(maskBody(scope, requestBody), bodySize) };
}

function learnRequest(scope: Masker, { url, requestBody }: TracedRequest): void {
  scope.learnText(url);
  if (requestBody !== undefined) scope.learnText(`?${requestBody}`);
}

/** A body's fields are secret by the same names as the parameters of an address. */
function maskBody(scope: Masker, body: string): string {
  const isJson = /^\s*(?:\[\s*)*[{"]/.test(body);
  if (!isJson) {
    const parts = body.replace(FORM_PART, (whole, head: string, name: string, value: string) =>
      isSecretParameter(name, value) ? head + MASK : whole,
    );
    return scope.text(`?${parts}`).replace(/^\?/, '');
  }
  // JSON that was cut short is kept only up to its first secret.
  if (tryParseJson(body) === undefined) return scope.split({}, body).args as string;
  const named = replaceJsonValues(body, (value, { key }) =>
    value !== '' && isSecretParameter(key, value) ? MASK : undefined,
  );
  return scope.text(named);
}

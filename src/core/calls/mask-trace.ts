import { LIMITS } from '../base/limits.ts';
import { replaceJsonValues } from '../secrets/json-text.ts';
import { MASK } from '../secrets/masked.ts';
import type { Masker } from '../secrets/masker.ts';
import { isOrdinary, isSecretParameter } from '../secrets/names.ts';
import type { SourcePlace } from '../tools/source-place.ts';
import { hasFailed, type Trace, type TracedRequest } from '../tools/trace.ts';
import { clip } from '../base/text.ts';

/** One text field of a multipart body. */
const FORM_PART = /(; name="([^"\r\n]*)"\r\n\r\n)([^\r\n]+)/g;

/** A `live` trace is only looked at, so it also has long bodies and the answers that succeeded. */
export type Purpose = 'live' | 'stored';

/** Masks the texts that come from the page, and then cuts them. A secret in one is masked in all. */
export function maskTrace(scope: Masker, trace: Trace, purpose: Purpose): Trace {
  for (const request of trace.requests ?? []) learnRequest(scope, request);
  const mask = <Part>(parts: Part[], ...keys: (keyof Part)[]): Part[] =>
    parts.map((part) => {
      const masked = { ...part };
      for (const key of keys) if (key in (part as object)) masked[key] = scope.value(part[key]);
      return masked;
    });
  const pageTexts = (texts: string[]): string[] =>
    texts.map((text) => clip(scope.text(text), LIMITS.pageText));
  const { requests, errors, dialogs, storage, tools, refusals, page, navigatedTo } = trace;
  return {
    ...trace,
    ...(requests && { requests: requests.map((each) => masked(scope, each, purpose)) }),
    ...(errors && { errors: mask(errors, 'message', 'stack') }),
    ...(dialogs && { dialogs: mask(dialogs, 'message', 'answer') }),
    ...(storage && { storage: mask(storage, 'key') }),
    ...(tools && { tools: scope.value(tools) }),
    ...(refusals && { refusals: scope.value(refusals) }),
    ...(page && { page: { added: pageTexts(page.added), removed: pageTexts(page.removed) } }),
    ...(navigatedTo && { navigatedTo: scope.text(navigatedTo) }),
  };
}

export function maskRequest(
  scope: Masker,
  request: TracedRequest,
  purpose: Purpose,
): TracedRequest {
  learnRequest(scope, request);
  return masked(scope, request, purpose);
}

export function maskPlace(scope: Masker, { file, excerpt, ...place }: SourcePlace): SourcePlace {
  const lines = excerpt && { excerpt: { ...excerpt, lines: scope.value(excerpt.lines) } };
  return { file: scope.text(file), ...place, ...lines };
}

function masked(scope: Masker, request: TracedRequest, purpose: Purpose): TracedRequest {
  const { url, requestBody, responseBody, location, sentFrom: _, ...rest } = request;
  const isLive = purpose === 'live';
  const cut = (body: string): string => clip(body, isLive ? LIMITS.seenBody : LIMITS.traceBody);
  const keepsAnswer = responseBody && (isLive || hasFailed(request));
  return {
    ...rest,
    url: scope.text(url),
    ...(requestBody && { requestBody: cut(maskFields(scope, requestBody)) }),
    ...(keepsAnswer && { responseBody: cut(scope.text(responseBody)) }),
    ...(location && {
      location: maskPlace(scope, isLive ? location : { ...location, excerpt: undefined }),
    }),
  };
}

function learnRequest(scope: Masker, request: TracedRequest): void {
  const { url, requestBody } = request;
  scope.learnText(url);
  if (requestBody === undefined) return;
  scope.learnText(`?${requestBody}`);
  replaceSecretFields(requestBody, (value) => {
    if (value.length >= 6 && !isOrdinary(value)) scope.learn(value);
    return MASK;
  });
}

/** A body's fields are secret by the same names as the parameters of an address. */
function maskFields(scope: Masker, body: string): string {
  const named = replaceSecretFields(body, () => MASK);
  return isJsonLike(body) ? scope.text(named) : scope.text(`?${named}`).replace(/^\?/, '');
}

function replaceSecretFields(body: string, replace: (value: string) => string): string {
  if (isJsonLike(body)) {
    return replaceJsonValues(body, (value, { key }) =>
      value !== '' && isSecretParameter(key, value) ? replace(value) : undefined,
    );
  }
  return body.replace(FORM_PART, (whole, head: string, name: string, value: string) =>
    isSecretParameter(name, value) ? head + replace(value) : whole,
  );
}

/** It may have been cut short. */
function isJsonLike(body: string): boolean {
  return /^\s*(?:\[\s*)*[{"]/.test(body);
}

import { shownBody } from '../../core/calls/guard/outgoing.ts';
import { LIMITS } from '../../core/base/limits.ts';
import { count } from '../../core/base/text.ts';
import { apply, clearTimer, setTimer, stringify } from '../builtins.ts';

// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
const { clone } = Response.prototype;
const { TextDecoder } = window;

export const STREAM_TYPE = /event-stream|ndjson|jsonl|x-mixed-replace/i;
const TEXT_TYPE = /^$|^text\/|json|xml|graphql|urlencoded|javascript/i;
/** A body that takes longer is shown as far as it has come. */
const READ_MS = 1000;

/** Words for a body that is never read, since a copy would keep a stream open or a file in memory. */
export function describeUnread({ headers }: Pick<Response, 'headers'>): string | undefined {
  return describeType(headers.get('content-type'), headers.get('content-length'));
}

/** The start of a response's body, read from a copy, so that the page still gets all of it. */
export async function textOfResponse(response: Response): Promise<string | undefined> {
  const described = describeUnread(response);
  if (described || !response.body || response.bodyUsed || response.body.locked) return described;
  const reader = (apply(clone, response, []) as Response).body!.getReader();
  const stop = (): void => void reader.cancel().catch(() => {});
  let isLate = false;
  const timer = setTimer(() => ((isLate = true), stop()), READ_MS);
  const decoder = new TextDecoder();
  let text = '';
  try {
    while (text.length <= LIMITS.seenBody) {
      const { value, done } = await reader.read();
      if (done) break;
      text += decoder.decode(value.subarray(0, 4 * LIMITS.seenBody + 4), { stream: true });
    }
  } catch {
    isLate = true;
  }
  clearTimer(timer);
  stop();
  return text === '' ? undefined : shownBody(isLate ? `${text}…` : text);
}

export function textOfXhr(xhr: XMLHttpRequest): string | undefined {
  const [type, size] = ['content-type', 'content-length'].map((name) =>
    xhr.getResponseHeader(name),
  );
  const { responseType } = xhr;
  const described = describeType(type!, size!);
  if (described) return described;
  if (responseType === '' || responseType === 'text')
    return shownBody(xhr.responseText) || undefined;
  if (responseType !== 'json' || Number(size) > LIMITS.seenBody) return describe(type!, size!);
  return xhr.response === null ? undefined : shownBody(stringify(xhr.response));
}

function describeType(type: string | null, size: string | null): string | undefined {
  if (STREAM_TYPE.test(type ?? '')) return `[a stream of ${type!.split(';')[0]}]`;
  return TEXT_TYPE.test(type ?? '') && !/officedocument|multipart/.test(type ?? '')
    ? undefined
    : describe(type, size);
}

function describe(type: string | null, size: string | null): string {
  const parts = [type?.split(';')[0] ?? 'data', size && count(Number(size), 'byte')];
  return `[${parts.filter(Boolean).join(', ').slice(0, 200)}]`;
}

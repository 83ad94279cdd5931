import * as v from 'valibot';
import { InputError } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { ownValue, type Json } from '../../base/json/value.ts';
import { isLoopback, originOf } from '../../base/sites.ts';
import { count } from '../../base/text.ts';
import { identityOf } from '../../calls/guard/habits.ts';
import { BODY_SIZE } from '../../calls/trace/describe-request.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Exchange, Kept } from '../../tools/recording.ts';
import { cookiesIn, keptIn, shapeOfRequest } from './request.ts';
import { isLogin, isNoise, POLLS } from './task.ts';

const text = v.optional(v.string());
const pairs = v.optional(v.array(v.object({ name: v.string(), value: text, fileName: text })), []);
const ENTRY = v.object({
  startedDateTime: text,
  _resourceType: text,
  request: v.object({
    method: v.pipe(v.string(), v.regex(/^[A-Z]+$/)),
    url: v.string(),
    headers: pairs,
    postData: v.nullish(v.object({ mimeType: text, text, params: pairs, _file: text })),
  }),
  response: v.nullish(
    v.object({
      status: v.optional(v.number(), 0),
      content: v.nullish(v.object({ mimeType: text, text, encoding: text })),
    }),
  ),
});
type Entry = v.InferOutput<typeof ENTRY>;

/** One kind of request in a HAR file. */
export interface HarTask {
  request: Exchange;
  /** The latest request before it that fetched a CSRF token. */
  earlier: Exchange[];
  times: number;
}

/** The tasks in a recording of DevTools or Playwright. Requests that differ only in their values are one. */
export function tasksInHar(value: Json, fileName: string): { tasks: HarTask[]; gaps: Gap[] } {
  const entries = ownValue(ownValue(value, 'log'), 'entries');
  if (!Array.isArray(entries))
    throw new InputError(`${fileName} is not a HAR file: it has no list "log.entries".`);
  const seen: {
    request: Exchange;
    earlier: Exchange[];
    at: number;
    html: string;
    cookies: string;
  }[] = [];
  const left = { damaged: 0, foreign: 0, bodiless: 0 };
  let damage = '';
  let [page, html, earlier] = ['', '', [] as Exchange[]];
  for (const each of entries) {
    const parsed = v.safeParse(ENTRY, each);
    if (!parsed.success && left.damaged++ === 0)
      damage = `In the first, "${v.getDotPath(parsed.issues[0]) ?? 'request'}" is missing or not valid.`;
    if (!parsed.success || !/^https?:/.test(originOf(parsed.output.request.url) ?? '')) continue;
    const entry = parsed.output;
    const request = exchangeOf(entry, page);
    if (entry.request.postData?._file) left.bodiless++;
    if (request && !isNoise(request) && !isLogin(request) && (entry.response?.status ?? 0) < 400) {
      if (!isOwnSite(request)) left.foreign++;
      else if (request.method === 'GET' && /[cx]srf/i.test(request.url)) earlier = [request];
      else
        seen.push({
          request,
          earlier,
          html,
          cookies: request.headers.cookie ?? '',
          at: Date.parse(entry.startedDateTime ?? ''),
        });
    }
    if (entry.response?.content?.mimeType?.includes('html'))
      [page, html] = [entry.request.url, entry.response.content.text ?? ''];
  }
  if (entries.length > 0 && left.damaged === entries.length)
    throw new InputError(`${fileName} has no entry that can be read. ${damage}`);

  const tasks = Array.from(groupBy(seen, ({ request }) => shapeOfRequest(request)).values())
    .filter((alike) => !isPoll(alike))
    .map((alike) => {
      const richest = alike.reduce((most, each) =>
        (each.request.body?.length ?? 0) > (most.request.body?.length ?? 0) ? each : most,
      );
      richest.request.kept = keptIn(richest.request, [
        ...keptInHtml(richest.html),
        ...cookiesIn(richest.cookies),
      ]);
      return { request: richest.request, earlier: richest.earlier, times: alike.length };
    });
  const gaps = [
    left.damaged > 0 &&
      `${count(left.damaged, 'entry', 'entries')} of ${fileName} could not be read. ${damage}`,
    left.foreign > 0 &&
      `${count(left.foreign, 'request')} to other sites than the page’s ${left.foreign === 1 ? 'was' : 'were'} left out.`,
    left.bodiless > 0 &&
      `The bodies of ${count(left.bodiless, 'request')} are in other files. Record with the content "embed".`,
  ];
  return { tasks, gaps: gaps.flatMap((message) => (message ? { message } : [])) };
}

/** Nothing, for a page, a script or a picture that was only loaded. */
function exchangeOf(
  { request, response, _resourceType: type }: Entry,
  lastPage: string,
): Exchange | undefined {
  const { method, url, postData } = request;
  const headers = Object.fromEntries(
    request.headers.map(({ name, value = '' }) => [name.toLowerCase(), value]),
  );
  const { mimeType = '', text: answer, encoding } = response?.content ?? {};
  const isPage =
    type === 'document' ||
    headers['sec-fetch-mode'] === 'navigate' ||
    (headers.accept?.startsWith('text/html') ?? false);
  if (
    /^(?:OPTIONS|HEAD|CONNECT)$/.test(method) ||
    (method === 'GET' && (isPage || !mimeType.includes('json')))
  )
    return undefined;
  const isMultipart = postData?.mimeType?.startsWith('multipart/');
  const fields = postData?.params.length
    ? postData.params
    : isMultipart
      ? partsOf(postData?.text ?? '')
      : [];
  const listed = String(
    new URLSearchParams(
      fields.filter(({ fileName }) => !fileName).map(({ name, value = '' }) => [name, value]),
    ),
  );
  const body = (isMultipart ? listed : postData?.text || listed) || undefined;
  const isOpaque = (body?.length ?? 0) > BODY_SIZE || fields.some(({ fileName }) => fileName);
  return {
    kind: isPage ? 'form' : type === 'ping' ? 'beacon' : 'fetch',
    method,
    url,
    headers,
    body: (body?.length ?? 0) > BODY_SIZE ? undefined : body,
    isOpaque,
    isMultipart,
    page: [headers.referer, lastPage, url].find((each) => each && originOf(each))!,
    kept: [],
    answer: {
      status: response?.status,
      body: encoding || (answer?.length ?? 0) > BODY_SIZE ? undefined : answer,
    },
  };
}

function partsOf(multipart: string): { name: string; value?: string; fileName?: string }[] {
  const boundary = multipart.slice(0, multipart.indexOf('\r\n'));
  return multipart.split(boundary || '\0').flatMap((part) => {
    const [, name, fileName] =
      /\bname="([^"]*)"(?:; filename="([^"]*)")?/.exec(part.slice(0, 1000)) ?? [];
    return name === undefined
      ? []
      : { name, fileName, value: part.slice(part.indexOf('\r\n\r\n') + 4, -2) };
  });
}

function isOwnSite({ url, page }: Exchange): boolean {
  const siteOf = (address: string): string =>
    isLoopback(originOf(address)!) ? '' : new URL(address).hostname.split('.').slice(-2).join('.');
  return siteOf(url) === siteOf(page);
}

/** A poll is the same request at even intervals. A suite that repeats a task is not so regular. */
function isPoll(alike: { request: Exchange; at: number }[]): boolean {
  const same = [...groupBy(alike, ({ request }) => identityOf(request) ?? request).values()].reduce(
    (most, each) => (each.length > most.length ? each : most),
  );
  const pauses = same
    .slice(1)
    .map(({ at }, index) => at - same[index]!.at)
    .sort((a, b) => a - b);
  const usual = pauses[Math.floor(pauses.length / 2)] ?? NaN;
  return (
    same.length >= POLLS &&
    pauses.filter((pause) => Math.abs(pause - usual) <= usual / 10).length > pauses.length * 0.6
  );
}

function keptInHtml(html: string): Kept[] {
  return Array.from(html.matchAll(/<(meta|input)\s[^<>]*/gi)).flatMap(([tag, element]): Kept[] => {
    const attribute = (name: string): string | undefined =>
      new RegExp(`\\s${name}=["']?([^"'\\s]*)`, 'i').exec(tag)?.[1];
    const place = element!.toLowerCase() as 'meta' | 'input';
    const [name, value] = [attribute('name'), attribute(place === 'meta' ? 'content' : 'value')];
    const isHidden = place === 'meta' || attribute('type') === 'hidden';
    return name && value && isHidden
      ? [{ place, name: `${place}[name=${JSON.stringify(name)}]`, value }]
      : [];
  });
}

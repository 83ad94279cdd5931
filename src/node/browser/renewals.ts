import type { BrowserContext, Cookie, Response } from 'playwright-core';
import { pause } from '../../core/base/pause.ts';
import { originOf } from '../../core/base/sites.ts';
import { HELD_HEADER, splitMark } from '../../core/calls/guard/outgoing.ts';
import { renewsLogin } from '../../core/calls/trace/renewal.ts';
import { readSiteStorage } from './site-storage.ts';
import type { SiteStorage } from '../stored-login.ts';

/** The parts of a login that a renewal has changed. */
export interface Renewal {
  cookies: Cookie[];
  stored?: SiteStorage;
}

const TOKEN = /[\w.~+/-]{12,}/g;
/** A page stores a renewed login within this many looks, this far apart. One that shows a dialog never answers. */
const LOOKS = { count: 20, apartMs: 50, patienceMs: 500 };

/** A renewal may use up a login, so whoever has a copy needs the new one. Gives the way to wait for those under way. */
export function watchRenewals(
  context: BrowserContext,
  origins: readonly string[],
  onRenewal: (renewal: Renewal) => unknown,
): () => Promise<unknown> {
  let pending: Promise<unknown> = Promise.resolve();
  context.on('response', (response) => {
    const request = response.request();
    if (request.method() !== 'POST' || !response.ok() || response.headers()[HELD_HEADER]) return;
    if (
      !renewsLogin({
        method: 'POST',
        url: splitMark(request.url()).url,
        body: request.postData() ?? '',
      })
    )
      return;
    const reading = readRenewal(context, origins, response).catch(() => undefined);
    pending = pending
      .then(() => reading)
      .then((renewal) => renewal && onRenewal(renewal))
      .catch(() => {});
  });
  return () => pending;
}

async function readRenewal(
  context: BrowserContext,
  origins: readonly string[],
  response: Response,
): Promise<Renewal> {
  const [lines, body] = await Promise.all([
    response.headerValues('set-cookie'),
    response.text().catch(() => ''),
  ]);
  const names = lines.map((line) => line.split('=')[0]!.trim());
  const isSetByServer = ({ name }: Cookie): boolean => names.includes(name);
  const tokens = tokensIn(body);
  const spent = tokensIn(response.request().postData() ?? '').filter(
    (token) => !body.includes(token),
  );
  const hasAny = (value: unknown, wanted: string[]): boolean =>
    wanted.some((token) => JSON.stringify(value).includes(token));
  // What a rehearsed page made of a made-up answer has none of these, and must not replace a real login.
  const isNew = (value: unknown): boolean => hasAny(value, tokens);
  let stored: SiteStorage | undefined;
  // An answer may repeat the user's id, which the old login has too.
  const isStored = (): boolean => stored !== undefined && !hasAny(stored, spent);
  for (let look = 0; look < LOOKS.count && tokens.length > 0 && !isStored(); look++) {
    await pause(LOOKS.apartMs);
    for (const page of context
      .pages()
      .filter((each) => origins.includes(originOf(each.url()) ?? ''))) {
      const reading = await Promise.race([readSiteStorage(page), pause(LOOKS.patienceMs)]).catch(
        () => undefined,
      );
      if (!reading || !isNew(reading.stored) || isStored()) continue;
      const { origin, localStorage, sessionStorage, indexedDB } = reading.stored;
      stored = {
        origin,
        localStorage: localStorage.filter(isNew),
        sessionStorage: sessionStorage?.filter(isNew),
        indexedDB: indexedDB?.filter(isNew),
      };
    }
  }
  return {
    cookies: (await context.cookies()).filter((each) => isSetByServer(each) || isNew(each.value)),
    stored,
  };
}

function tokensIn(text: string): string[] {
  // A digit tells a token from the name of a field. An answer that is one word is its token.
  return text.match(TOKEN)?.filter((token) => /\d/.test(token) || token === text.trim()) ?? [];
}

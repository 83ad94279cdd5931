import { LIMITS } from '../../core/base/limits.ts';
import { originOf } from '../../core/base/sites.ts';
import type { Outgoing } from '../../core/tools/guarding.ts';
import type { Session } from '../session.ts';

/** These say what is sent, and nothing of who sends it. */
const PLAIN_HEADER =
  /^(?:accept|content-type|prefer|idempotency-key|x-requested-with|x-http-method(?:-override)?|next-action|trpc-accept)$/;
/** The browser sets these itself. */
const BROWSERS_HEADER = /^(?:cookie|origin|referer|user-agent|content-length|accept-.*|sec-.*)$/;

export interface Reply {
  /** It is 0 for a redirect, or if no answer came. */
  status: number;
  body: string;
  /** The headers of the other role's request for which this role had no value. */
  lacked: string[];
}

/** A page of the app that is signed in as one role, and that sends the requests of another. */
export class RolePage {
  readonly #session: Session;
  readonly #sent: Pick<Outgoing, 'method' | 'url' | 'headers'>[] = [];

  private constructor(session: Session) {
    this.#session = session;
  }

  /** Takes a session with a blank tab. The page's own requests show how this role signs them. */
  static async load(session: Session, url: string): Promise<RolePage> {
    const page = new RolePage(session);
    const devtools = await session.page.devtools();
    devtools.on('Network.requestWillBeSent', ({ request }) => {
      const headers = Object.entries(request.headers).map(
        ([name, value]) => [name.toLowerCase(), value] as const,
      );
      page.#sent.push({
        method: request.method,
        url: request.url,
        headers: Object.fromEntries(headers),
      });
    });
    await devtools.send('Network.enable');
    await session.goto(url, { newDocument: true });
    await devtools.detach();
    return page;
  }

  /** Whether the page itself makes this request for the role. */
  makes({ method, url }: Outgoing): boolean {
    return (
      method === 'GET' && this.#sent.some((each) => each.method === method && each.url === url)
    );
  }

  /** No header that could carry the other role's login is sent with that role's value. */
  async send({ method, url, body, headers: given }: Outgoing): Promise<Reply> {
    const own = this.#sent.filter((each) => originOf(each.url) === originOf(url));
    const token = (await this.#session.page.evaluate(`(${String(readCsrfToken)})()`)) as
      string | undefined;
    const valueOf = (name: string): string | undefined =>
      PLAIN_HEADER.test(name)
        ? given[name]
        : (own.findLast(({ headers }) => headers[name])?.headers[name] ??
          (/[cx]srf/.test(name) ? token : undefined));
    const names = Object.keys(given).filter((name) => !BROWSERS_HEADER.test(name));
    const headers = Object.fromEntries(
      names.flatMap((name) => (valueOf(name) ? [[name, valueOf(name)]] : [])),
    );
    const args = JSON.stringify([
      url,
      { method, headers, body: body || undefined },
      LIMITS.pendingMs,
    ]);
    const reply = (await this.#session.page.evaluate(
      `(${String(fetchText)})(...${args})`,
    )) as Reply;
    return { ...reply, lacked: names.filter((name) => !valueOf(name)) };
  }
}

/** Runs in the page. */
function readCsrfToken(): string | undefined {
  const tag = document.querySelector<HTMLMetaElement>(
    'meta[name*="csrf" i]:not([name*="param" i], [name*="header" i])',
  );
  const cookie = /(?:^|; )[^=;]*[cx]srf[^=;]*=([^;]*)/i.exec(document.cookie)?.[1];
  return tag?.content ?? (cookie && decodeURIComponent(cookie));
}

/** Runs in the page. A redirect could lead away from the app, so none is followed. */
async function fetchText(
  url: string,
  init: RequestInit,
  limitMs: number,
): Promise<Omit<Reply, 'lacked'>> {
  const settings: RequestInit = {
    ...init,
    redirect: 'manual',
    signal: AbortSignal.timeout(limitMs),
  };
  try {
    const response = await fetch(url, {
      ...settings,
      credentials: init.headers && 'authorization' in init.headers ? 'same-origin' : 'include',
    });
    return { status: response.status, body: (await response.text()).slice(0, 2000) };
  } catch {
    return { status: 0, body: '' };
  }
}

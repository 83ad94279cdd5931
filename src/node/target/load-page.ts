import type { Page, Response } from 'playwright-core';
import { messageOf } from '../../core/base/errors.ts';
import { listTools, type Frame, type ToolHost } from '../../core/tools/host.ts';
import { abortAfter, until } from '../../core/tools/until.ts';
import { duration } from '../../core/base/text.ts';
import type { FollowedPage } from '../browser/followed-page.ts';
import { Failure, HttpFailure, NoAnswer } from '../failure.ts';
import type { GotoOptions } from '../types.ts';
import { describeDetour } from '../../core/tools/detour.ts';

/** How long a page that has loaded without a tool is given to register its first. */
const FIRST_TOOL_MS = 3000;

export interface LoadOptions extends GotoOptions {
  loadTimeout: number;
  headed?: boolean;
  /** False where a page may well have no tools, and is not worth a wait for its first. */
  expectsTools?: boolean;
  /** Loads the page anew even where only the hash differs. */
  newDocument?: boolean;
  /** False leaves a new tab blank, for a later `goto`. */
  load?: boolean;
}

/** Loads a page, and waits for its tools. */
export async function loadPage(
  { page, host }: FollowedPage,
  url: string,
  options: LoadOptions,
): Promise<void> {
  const { signal, expectsTools = true } = options;
  const limit = abortAfter(options.loadTimeout, signal);
  host.setDetour(undefined);
  await unlessAborted(signal, () => navigate(page, url, options));

  const isAnswering = (): Frame | undefined =>
    host.frames().find((f) => f.isTop && f.status !== 'connecting');
  const top = await until(host, isAnswering, limit);
  signal?.throwIfAborted();
  if (!top)
    throw new Failure(`${url} did not answer ${within(options)}. It may be stuck in a loop.`);
  // With --headed the user may yet log in at another origin, and come back.
  if (!options.headed) checkReadable(top, url);
  await waitForTools(host, url, options, limit);

  if ((await host.settled(signal)) && expectsTools && !hasTools(host)) {
    const patience = abortAfter(FIRST_TOOL_MS, signal);
    if (await until(host, () => hasTools(host), patience)) await host.settled(signal);
  }
  signal?.throwIfAborted();
  checkReadable(host.frames()[0], url);
  const landed = host.frames()[0]!.url;
  const message = describeDetour(url, landed, options.redirectsTo);
  host.setDetour(message === undefined ? undefined : { url: landed, message });
}

/** Waits for the tools that `waitFor` names. */
export async function waitForTools(
  host: ToolHost,
  url: string,
  options: LoadOptions,
  limit: AbortSignal = abortAfter(options.loadTimeout, options.signal),
): Promise<void> {
  const missing = (): string[] => {
    const names = new Set(listTools(host.frames()).map(({ name }) => name));
    return (options.waitFor ?? []).filter((name) => !names.has(name));
  };
  if (await until(host, () => missing().length === 0, limit)) return;
  options.signal?.throwIfAborted();
  throw new Failure(`${url} did not register ${missing().join(' or ')} ${within(options)}.`);
}

const within = ({ loadTimeout }: LoadOptions): string =>
  `within ${duration(loadTimeout)} (--load-timeout)`;

const hasTools = (host: ToolHost): boolean => host.frames().some(({ tools }) => tools.length > 0);

async function navigate(page: Page, url: string, options: LoadOptions): Promise<void> {
  const [before, after] = [page.url(), url].map((each) => each.split('#')[0]);
  if (options.newDocument && url.includes('#') && before === after) await page.goto('about:blank');
  // An error status with no body makes `goto` fail without telling it.
  let status = 0;
  const onResponse = (response: Response): void => {
    const request = response.request();
    if (request.isNavigationRequest() && request.frame() === page.mainFrame())
      status = response.status();
  };
  page.on('response', onResponse);
  const error = await page
    .goto(url, { waitUntil: 'domcontentloaded', timeout: options.loadTimeout })
    .then(
      () => undefined,
      (reason: unknown) => reason,
    );
  page.off('response', onResponse);

  if (status >= 400)
    throw new HttpFailure(
      `${url} answered with HTTP ${status}.${status === 401 || status === 403 ? ' It may need a login: see --storage-state and --header.' : ''}`,
      status,
    );
  if (error instanceof Error && error.name === 'TimeoutError') {
    const message = `${url} did not load ${within(options)}. The server may be slow, or the page stuck in a loop.`;
    throw status === 0 ? new NoAnswer(message) : new Failure(message);
  }
  if (error === undefined) return;
  const message = messageOf(error);
  const cause =
    /net::ERR_\w+/.exec(message)?.[0] ?? message.split('\n')[0]?.replace('page.goto: ', '');
  throw new Failure(`Cannot reach ${url}: ${cause}.${adviceFor(cause)}`);
}

function adviceFor(cause = ''): string {
  if (cause === 'net::ERR_CONNECTION_REFUSED') return ' Is its server running?';
  if (cause === 'net::ERR_INVALID_AUTH_CREDENTIALS') return ' It needs a login: see --header.';
  return cause.startsWith('net::ERR_CERT_')
    ? ' For a self-signed certificate, add --ignore-https-errors.'
    : '';
}

/** Rejects as soon as the signal aborts, since Playwright's waits cannot be stopped. */
export function unlessAborted<T>(
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = (): void => reject(signal!.reason as Error);
    signal?.addEventListener('abort', stop);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', stop));
  });
}

function checkReadable(top: Frame | undefined, url: string): void {
  if (top?.status === 'ready' || top?.status === 'connecting') return;
  if (top?.status !== 'untrusted')
    throw new Failure(`${url} closed, crashed or left for a page that cannot be read.`);
  throw new Failure(
    `${url} led to ${top.origin}, which is not trusted. Add --trust ${top.origin}, or log in first: see --storage-state and --profile.`,
  );
}

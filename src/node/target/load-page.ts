import { errors, type Page, type Response } from 'playwright-core';
import { messageOf } from '../../core/errors.ts';
import { listTools, type Frame, type ToolHost } from '../../core/tools/host.ts';
import { until } from '../../core/tools/until.ts';
import { duration } from '../../core/wording.ts';
import type { FollowedPage } from '../browser/followed-page.ts';
import { Failure } from '../failure.ts';
import type { TargetOptions } from '../../cli/options.ts';

/** How long a page that has loaded without a tool is given to register its first. */
const FIRST_TOOL_MS = 3000;

/** Loads a page, and waits for its tools. */
export async function loadPage(
  { page, host }: FollowedPage,
  url: string,
  options: TargetOptions,
): Promise<void> {
  const limit = AbortSignal.timeout(options.loadTimeout);
  const within = `within ${duration(options.loadTimeout)} (--load-timeout)`;
  await navigate(page, url, options.loadTimeout, within);

  const top = await until(
    host,
    () => host.frames().find((f) => f.isTop && f.status !== 'connecting'),
    limit,
  );
  if (!top) throw new Failure(`${url} did not answer ${within}. It may be stuck in a loop.`);

  const missing = (): string[] => {
    const names = new Set(listTools(host.frames()).map(({ name }) => name));
    return (options.waitFor ?? []).filter((name) => !names.has(name));
  };
  // With --headed the user may yet log in at another origin, and come back.
  if (!options.headed) checkReadable(top, url);
  if (!(await until(host, () => missing().length === 0, limit))) {
    throw new Failure(`${url} did not register ${missing().join(' or ')} ${within}.`);
  }

  if (
    (await host.settled()) &&
    !hasTools(host) &&
    (await until(host, () => hasTools(host), AbortSignal.timeout(FIRST_TOOL_MS)))
  ) {
    await host.settled();
  }
  checkReadable(host.frames()[0], url);
}

const hasTools = (host: ToolHost): boolean => host.frames().some(({ tools }) => tools.length > 0);

async function navigate(page: Page, url: string, timeout: number, within: string): Promise<void> {
  // An error status with no body makes `goto` fail without telling it.
  let status = 0;
  const onResponse = (response: Response): void => {
    const request = response.request();
    if (request.isNavigationRequest() && request.frame() === page.mainFrame())
      status = response.status();
  };
  page.on('response', onResponse);
  const error = await page.goto(url, { waitUntil: 'domcontentloaded', timeout }).then(
    () => undefined,
    (reason: unknown) => reason,
  );
  page.off('response', onResponse);

  if (status >= 400) throw new Failure(`${url} answered with HTTP ${status}.`);
  if (error instanceof errors.TimeoutError) {
    throw new Failure(
      `${url} did not load ${within}. The server may be slow, or the page stuck in a loop.`,
    );
  }
  if (error === undefined) return;
  const message = messageOf(error);
  const cause =
    /net::ERR_\w+/.exec(message)?.[0] ?? message.split('\n')[0]?.replace('page.goto: ', '');
  const advice = cause === 'net::ERR_CONNECTION_REFUSED' ? ' Is its server running?' : '';
  throw new Failure(`Cannot reach ${url}: ${cause}.${advice}`);
}

function checkReadable(top: Frame | undefined, url: string): void {
  if (top?.status === 'ready' || top?.status === 'connecting') return;
  if (top?.status !== 'untrusted')
    throw new Failure(`${url} closed, crashed or left for a page that cannot be read.`);
  throw new Failure(
    `${url} led to ${top.origin}, which is not trusted. Add --trust ${top.origin}, or log in first: see --profile.`,
  );
}

import { LIMITS } from '../../base/limits.ts';
import { abortAfter, until } from '../../tools/until.ts';
import { statusOf, type PageDocument } from './page-document.ts';
import type { PageState } from './page-state.ts';
import type { ProbeLink } from './probe-link.ts';

/** Time for a probe that waited until the limit to say what it was waiting for. */
const ANSWER_MS = 1000;

/** Time for the browser to report a route change that the page has already made. */
const ROUTE_MS = 500;

const LEAVING = 'a navigation had not finished';
export const SILENT = 'it did not answer, and may be stuck in a loop';

/** What each document that did not settle was still doing. Empty if all have. */
export type Unsettled = Map<PageDocument, string[]>;

/**
 * Waits until no more tools are on their way: no frame is navigating, the browser reports no
 * one-off request, and each probe has seen its document stay quiet. `undefined` if it was stopped.
 */
export async function settle(
  page: PageState,
  limitMs: number = LIMITS.settleMs,
  stop?: AbortSignal,
): Promise<Unsettled | undefined> {
  const since = performance.now();
  const within = (ms: number): AbortSignal => abortAfter(ms, stop);
  const [waiting, answering] = [within(limitMs), within(limitMs + ANSWER_MS)];
  const answers = new Map<ProbeLink, { busy: string[]; requests: number }>();

  // An untrusted frame, such as an advert, may navigate for ever.
  const isLeaving = (each: PageDocument): boolean =>
    (each.parentId === undefined || !each.barrier) && page.navigationOf(each.frameId).isUnderWay;
  const isUnderWay = (each: PageDocument): boolean =>
    statusOf(each) === 'connecting' || isLeaving(each);
  // The probe's answer is out of date if the browser has reported a request since it was asked.
  const needsAsking = (each: PageDocument): boolean =>
    statusOf(each) === 'ready' &&
    answers.get(each.link!)?.requests !== page.requestsOf(each.documentId).version;

  async function ask(each: PageDocument): Promise<void> {
    const { link, documentId, parentId } = each;
    const requests = page.requestsOf(documentId);
    await Promise.race([requests.finished(since, since + limitMs), link!.closed, aborted(waiting)]);
    const { version } = requests;
    const answer = await link!.settle(
      { waitedMs: performance.now() - since, limitMs },
      version,
      answering,
    );
    answers.set(link!, { busy: answer?.busy ?? [SILENT], requests: version });
    const isCurrent = (): boolean => each.url.endsWith(answer?.route ?? '');
    if (parentId === undefined && !isCurrent()) await until(page, isCurrent, within(ROUTE_MS));
  }

  do {
    await until(page, () => !page.documents.some(isUnderWay), waiting);
    await Promise.all(page.documents.filter(needsAsking).map(ask));
  } while (
    !waiting.aborted &&
    page.documents.some((each) => isUnderWay(each) || needsAsking(each))
  );
  if (stop?.aborted) return undefined;

  const unsettled: Unsettled = new Map();
  for (const each of page.documents.filter((document) => statusOf(document) === 'ready')) {
    const busy = new Set([
      ...(isLeaving(each) ? [LEAVING] : []),
      ...(answers.get(each.link!)?.busy ?? ['it had only just loaded']),
      ...page.requestsOf(each.documentId).labels(),
    ]);
    if (busy.size > 0) unsettled.set(each, [...busy]);
  }
  return unsettled;
}

function aborted(signal: AbortSignal): Promise<unknown> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
}

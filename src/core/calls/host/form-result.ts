import { LIMITS } from '../../base/limits.ts';
import { withoutQuery } from '../../base/sites.ts';
import type { Execution } from '../../tools/host.ts';
import { until } from '../../tools/until.ts';
import { duration } from '../../base/text.ts';
import { statusOf, type PageDocument } from './page-document.ts';
import type { PageState } from './page-state.ts';

const withOpened = (page: PageState): PageState[] => [page, ...page.opened];

/**
 * Notes what the tab shows as a form is submitted. The function that it gives finds the document
 * that this submission led to, and no other, and reads the result from it.
 */
export function watchSubmission(
  page: PageState,
  owner: PageDocument,
  target: string,
): () => Promise<Execution> {
  const tabsBefore = new Set(withOpened(page));
  const documentsBefore = new Set(
    [owner, ...withOpened(page).flatMap((tab) => tab.documents)].map((each) => each.documentId),
  );
  const abandonedBefore = new Map(
    page.documents.map(({ frameId }) => [frameId, page.navigationOf(frameId).abandons]),
  );

  const isTarget = (tab: PageState, frame: PageDocument): boolean => {
    const isTop = frame.parentId === undefined;
    if (!tabsBefore.has(tab)) return isTop && (target === '_blank' || !target.startsWith('_'));
    if (!target.startsWith('_')) return frame.name === target;
    if (tab !== page || target === '_blank') return false;
    if (target === '_top') return isTop;
    return frame.frameId === ((target === '_parent' && owner.parentId) || owner.frameId);
  };
  const targets = (): { tab: PageState; frame: PageDocument }[] =>
    withOpened(page).flatMap((tab) =>
      tab.documents.filter((frame) => isTarget(tab, frame)).map((frame) => ({ tab, frame })),
    );
  const isNew = (frame: PageDocument): boolean =>
    !documentsBefore.has(frame.documentId) && frame.url !== 'about:blank';

  const countsBefore = new Map(
    targets().map(({ tab, frame }) => [frame, tab.navigationOf(frame.frameId).starts]),
  );
  const hasNewTab = (): boolean => withOpened(page).some((tab) => !tabsBefore.has(tab));
  let hadNewTab = false;

  const hasBegun = (): boolean =>
    hasNewTab() ||
    targets().some(({ tab, frame }) => isNew(frame) || tab.navigationOf(frame.frameId).isUnderWay);

  const arrival = (): PageDocument | Execution | undefined => {
    // The submission is the first navigation to set out. The page of a second is not its result.
    if ([...countsBefore].some(([frame, before]) => (frame.navigation?.starts ?? 0) > before + 1)) {
      const note =
        'The form was submitted, but its navigation was stopped or replaced before an answer came. It may have acted.';
      return { kind: 'gone', note };
    }
    for (const { tab, frame } of targets()) {
      const before = (tab === page && abandonedBefore.get(frame.frameId)) || 0;
      if (tab.navigationOf(frame.frameId).abandons > before) {
        return { kind: 'returned', note: 'The form was submitted, but led to no new document.' };
      }
      if (isNew(frame) && statusOf(frame) !== 'connecting') return frame;
    }
    const closed = !page.documents.some((each) => each.frameId === owner.frameId);
    const tabClosed = (hadNewTab ||= hasNewTab()) && !hasNewTab();
    if (tabClosed || (closed && (target === '_self' || page.documents.length === 0))) {
      return {
        kind: 'gone',
        note: 'The form was submitted, and then its frame or tab closed. It may have acted.',
      };
    }
    return undefined;
  };

  return async () => {
    const limit = AbortSignal.timeout(LIMITS.pendingMs);
    if (!(await until(page, () => arrival() ?? hasBegun(), limit))) {
      const note = `The form was submitted, but no page began to load within ${duration(LIMITS.pendingMs)}. The browser may have blocked a new tab as a pop-up.`;
      return { kind: 'gone', note };
    }
    const found = (await until(page, arrival, new AbortController().signal))!;
    return 'kind' in found ? found : resultOf(found);
  };
}

async function resultOf(destination: PageDocument): Promise<Execution> {
  const led = `The form led to ${withoutQuery(destination.url)}`;
  const answer = await answerOf(destination, led);
  const status = destination.link?.state?.httpStatus ?? destination.httpStatus ?? 0;
  if (status !== 'error' && status < 400) return answer;
  const message = `${led}, which answered with ${status === 'error' ? 'an HTTP error' : `HTTP ${status}`}.`;
  const failure = { name: 'HttpError', message };
  return answer.kind === 'returned' && answer.text !== undefined
    ? { ...answer, failure }
    : { kind: 'failed', error: failure };
}

async function answerOf(destination: PageDocument, led: string): Promise<Execution> {
  const status = statusOf(destination);
  if (status === 'broken')
    return { kind: 'gone', note: `${led}, which failed to load. It may have acted.` };
  if (status !== 'ready') {
    const why = status === 'untrusted' ? 'is not trusted' : 'cannot be read';
    return { kind: 'returned', note: `${led}, which ${why}, so its result is not shown.` };
  }
  const answer = await destination.link!.ask({ type: 'linked-data' });
  if (!answer) return { kind: 'gone', note: `${led}, which went away before it had loaded.` };
  if (answer.execution?.kind !== 'returned') {
    return { kind: 'returned', note: `${led}, which has no JSON-LD to give as a result.` };
  }
  const notes = [`${led}. This is that page's JSON-LD.`, answer.execution.note];
  return { ...answer.execution, note: notes.filter(Boolean).join(' ') };
}

import type { ToolHost } from '../../tools/host.ts';
import type { FrameNavigation } from './navigations.ts';
import type { PageDocument } from './page-document.ts';
import type { PendingWork } from './pending-work.ts';

/** What the waits in this folder read of a `ProbedPage`. */
export interface PageState extends Pick<ToolHost, 'subscribe'> {
  documents: readonly PageDocument[];
  navigationOf(frameId: string): FrameNavigation;
  /** Tabs that this one opened, and that are still open. */
  opened: ReadonlySet<PageState>;
  /** The requests that the browser has reported for a document. */
  requestsOf(documentId: string): PendingWork;
}

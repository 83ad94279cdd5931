import type { ToolHost } from '../../tools/host.ts';
import type { PageDocument } from './page-document.ts';
import type { PendingWork } from './pending-work.ts';

/** What the waits in this folder read of a `ProbedPage`. */
export interface PageState extends Pick<ToolHost, 'subscribe'> {
  documents: readonly PageDocument[];
  /** Frames with a navigation under way. */
  navigating: ReadonlySet<string>;
  /** For each frame, how many navigations have ended without a new document. */
  abandoned: ReadonlyMap<string, number>;
  /** Tabs that this one opened, and that are still open. */
  opened: ReadonlySet<PageState>;
  /** The requests that the browser has reported for a document. */
  requestsOf(documentId: string): PendingWork;
}

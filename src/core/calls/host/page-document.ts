import { LIMITS } from '../../base/limits.ts';
import type { Frame, FrameStatus } from '../../tools/host.ts';
import { count } from '../../base/text.ts';
import type { FrameNavigation } from './navigations.ts';
import type { ProbeLink } from './probe-link.ts';

/** What the browser says about the document in a frame. None of it comes from the page. */
export interface DocumentInfo {
  frameId: string;
  /** Absent for the top frame. */
  parentId?: string;
  documentId: string;
  url: string;
  origin: string;
  /** Why it cannot be read, if it cannot. */
  barrier?: Extract<FrameStatus, 'untrusted' | 'restricted' | 'broken'>;
  /** The HTTP status, where the browser tells it. `error`: some status of 400 or more. */
  httpStatus?: number | 'error';
}

export interface PageDocument extends DocumentInfo {
  link?: ProbeLink;
  /** The frame's last known `window.name`, which outlives its documents. */
  name?: string;
  /** Where the frame's navigations stood at their last event while it showed this document. */
  navigation?: FrameNavigation;
  /** See `Frame.busy`. */
  busy?: readonly string[];
}

export function statusOf({ barrier, link }: PageDocument): FrameStatus {
  if (barrier) return barrier;
  if (link?.outdated) return 'outdated';
  return link?.state ? 'ready' : 'connecting';
}

export function toFrame(page: PageDocument, toolLimit: number): Frame {
  const { frameId: id, documentId, url, origin, link } = page;
  const status = statusOf(page);
  const frame = { id, documentId, isTop: page.parentId === undefined, url, origin, status };
  if (status !== 'ready' || !link?.state) return { ...frame, tools: [], refusals: [], notices: [] };

  const { api, late, loading, refusals, notices, httpStatus, soughtOldApi, errors } = link.state;
  const tools = link.tools.length > toolLimit ? link.tools.slice(0, toolLimit) : link.tools;
  const omitted = link.state.omitted + link.tools.length - tools.length;
  const overLimit = `Past the limit of ${count(LIMITS.toolsPerTab, 'tool')} in a tab: ${count(omitted, 'tool')} left out.`;
  return {
    ...frame,
    api,
    late,
    loading,
    httpStatus,
    soughtOldApi,
    errors,
    busy: page.busy,
    tools,
    refusals,
    notices: omitted > 0 ? [...notices, overLimit] : notices,
  };
}

import { withoutQuery } from '../base/sites.ts';
import type { Frame } from './host.ts';

/** Something that was not read or not compared. */
export interface Gap {
  message: string;
  /** The tool that it is about. */
  tool?: string;
  /** It was left out on purpose, as a write is that was not approved. */
  intended?: true;
  /** The run broke off here, as when its browser or its server went away. Such a run never passes. */
  unfinished?: true;
}

/** Everything that may be missing from a page's list of tools. Ask after `host.settled()`. */
export function gapsOf(frames: readonly Frame[]): Gap[] {
  const messages = frames.flatMap(({ origin, url, status, notices, busy, api, isTop }) => [
    ...notices,
    status === 'untrusted' &&
      `${isTop ? 'The page at' : 'A frame from'} ${origin} was not read, because it is not trusted.`,
    status === 'broken' && `The frame at ${withoutQuery(url)} failed to load.`,
    status === 'connecting' && `The frame at ${withoutQuery(url)} did not answer.`,
    api === 'blocked' &&
      !isTop &&
      `The frame at ${withoutQuery(url)} is not allowed to offer tools: its iframe needs allow="tools".`,
    status === 'outdated' &&
      `The frame at ${withoutQuery(url)} was not read, because it needs a reload.`,
    busy &&
      `${withoutQuery(url)} was still busy when the wait for its tools ended, so some may be missing: ${busy.join('; ')}.`,
  ]);
  return distinctGaps(messages.flatMap((message) => (message ? [{ message }] : [])));
}

/** Says so if the tab has closed or crashed, so that nothing more can be read from it. */
export function lossOf([top]: readonly Frame[]): Gap[] {
  if (top && top.status !== 'broken') return [];
  const message = top
    ? 'The tab crashed, or its page failed to load.'
    : 'The tab or its browser was closed.';
  return [{ message, unfinished: true }];
}

export function distinctGaps<T extends Gap>(gaps: readonly T[]): T[] {
  return [...new Map(gaps.map((gap) => [gap.message, gap])).values()];
}

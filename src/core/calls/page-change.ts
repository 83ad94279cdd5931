import { notSent } from './classify.ts';
import type { CallEnd } from './record.ts';
import { Masker } from '../secrets/masker.ts';
import { originOf } from '../base/sites.ts';
import type { Frame } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import { clip } from '../base/text.ts';

export interface PageChange {
  from: string;
  /** The same address as `from` after a reload. */
  to: string;
}

/** The frames that make up a tool's page: the top one, and the tool's own. */
export function framesOf(frames: readonly Frame[], tool?: Tool): Frame[] {
  return frames.filter(({ isTop, id }) => isTop || id === tool?.frameId);
}

/**
 * Whether a tool's page now shows another document or route. A removed frame does not count,
 * because its tools were removed with it.
 */
export function pageChange(
  before: readonly Frame[],
  now: readonly Frame[],
  tool?: Tool,
): PageChange | undefined {
  for (const was of framesOf(before, tool)) {
    const is = now.find(({ id }) => id === was.id);
    if (is && (is.documentId !== was.documentId || is.url !== was.url)) {
      return { from: was.url, to: is.url };
    }
  }
  return undefined;
}

/** The end of a call that was meant for the page as it was before the change. */
export function pageChanged({ from, to }: PageChange): CallEnd {
  if (from === to) {
    return notSent(
      'gone',
      'The page was reloaded, so the call was not sent. Make it again if it is still needed.',
    );
  }
  // A model reads this message, and must not learn the user's address on another site.
  const now = originOf(to) === originOf(from) ? pageAddress(to) : 'on another site';
  return notSent(
    'gone',
    `The page changed, so the call was not sent. It was meant for ${pageAddress(from)}, and the page is now ${now}. Check that this page is the right one before acting on it.`,
  );
}

const ADDRESS_CHARS = 300;

/** A page's address for a question or a message: short, and without its password or tokens. */
export function pageAddress(url: string): string {
  return clip(new Masker().text(url), ADDRESS_CHARS);
}

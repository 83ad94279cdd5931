import type { ReactNode } from 'react';
import type { Span } from '../../../core/calls/result/outline.ts';

export interface Search {
  matches: readonly Span[];
  /** The match that the user has stepped to. */
  shown?: Span;
}

interface ExcerptProps {
  text: string;
  span: Span;
  search: Search;
}

function reveal(mark: HTMLElement | null): void {
  mark?.scrollIntoView({ block: 'nearest' });
}

/** A stretch of a text, with the search's matches marked. */
export function Excerpt({ text, span, search }: ExcerptProps): ReactNode {
  const parts: ReactNode[] = [];
  let at = span.start;
  for (const match of search.matches) {
    if (match.start >= span.end) break;
    if (match.end <= span.start) continue;
    const [start, end] = [Math.max(match.start, at), Math.min(match.end, span.end)];
    const isCurrent = match === search.shown;
    parts.push(
      text.slice(at, start),
      <mark key={start} ref={isCurrent ? reveal : undefined} aria-current={isCurrent || undefined}>
        {text.slice(start, end)}
      </mark>,
    );
    at = end;
  }
  return [...parts, text.slice(at, span.end)];
}

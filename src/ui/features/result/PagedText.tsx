import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Span } from '../../../core/calls/result/outline.ts';
import { wholeCharacter } from '../../../core/calls/result/tree.ts';
import { IconButton } from '../../components/Button.tsx';
import { Excerpt, type Search } from './Excerpt.tsx';

const PAGE_LENGTH = 10_000;

/** Text of any length, a page at a time. It turns to the search's current match. */
export function PagedText({ text, search }: { text: string; search: Search }): ReactNode {
  const { shown } = search;
  const [turned, setTurned] = useState<{ text: string; page: number; from?: Span }>({
    text,
    page: 0,
  });
  if (turned.text !== text) setTurned({ text, page: 0 });
  const pages = Math.ceil(text.length / PAGE_LENGTH);
  const wanted =
    shown && shown !== turned.from ? Math.floor(shown.start / PAGE_LENGTH) : turned.page;
  const page = Math.min(wanted, pages - 1);
  const turn = (by: number): void =>
    setTurned({ text, page: (page + by + pages) % pages, from: shown });
  const cut = (at: number): number => wholeCharacter(text, at * PAGE_LENGTH);

  return (
    <>
      {pages > 1 && (
        <div className="json-toolbar">
          <output className="quiet grow">
            Page {(page + 1).toLocaleString('en-US')} of {pages.toLocaleString('en-US')}
          </output>
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            repeatable
            onClick={() => turn(-1)}
          />
          <IconButton icon={ChevronRight} label="Next page" repeatable onClick={() => turn(1)} />
        </div>
      )}
      <pre className="json-text">
        <Excerpt text={text} span={{ start: cut(page), end: cut(page + 1) }} search={search} />
      </pre>
    </>
  );
}

import type { ReactNode } from 'react';
import type { Outline, Span } from '../../../core/calls/result/outline.ts';
import { INLINE_LENGTH, wholeCharacter, type Row } from '../../../core/calls/result/tree.ts';
import { count } from '../../../core/base/text.ts';
import { Excerpt, type Search } from './Excerpt.tsx';

const PREVIEW_LENGTH = 120;

interface RowTextProps {
  outline: Outline;
  row: Row;
  isOpen: boolean;
  search: Search;
}

/** Every character of a value comes straight from the text, so nothing is rounded or reordered. */
export function RowText({ outline, row, isOpen, search }: RowTextProps): ReactNode {
  const { text } = outline;
  const { name, value } = row;
  const isContainer = outline.isContainer(value);
  const excerpt = (span: Span, limit = Infinity): ReactNode => {
    const end = wholeCharacter(text, Math.min(span.end, span.start + limit));
    return (
      <>
        <Excerpt text={text} span={{ start: span.start, end }} search={search} />
        {end < span.end && '…'}
      </>
    );
  };
  const type = typeOf(text[value.start]);

  if (row.kind === 'piece') return <span data-type={type}>{excerpt(row.covers)}</span>;
  if (row.kind === 'group') {
    const [first, last] = isContainer
      ? [row.first, row.first + row.size - 1]
      : [row.covers.start - value.start, row.covers.end - value.start - 1];
    return <span className="quiet">{`[${first} … ${last}]`}</span>;
  }

  const label = name ? (
    <span data-type="key">{excerpt({ start: name.start + 1, end: name.end - 1 }, 200)}: </span>
  ) : (
    <span className="quiet">{row.index}: </span>
  );
  if (row.size === 0) {
    return (
      <span>
        {label}
        <span data-type={type}>{excerpt(value, INLINE_LENGTH)}</span>
      </span>
    );
  }
  const size = isContainer
    ? count(row.size, text[value.start] === '[' ? 'item' : 'key')
    : count(value.end - value.start - 2, 'character');
  const preview = text.slice(value.start, Math.min(value.end, value.start + PREVIEW_LENGTH));
  return (
    <span className="json-summary">
      <span>{label}</span>
      {!isOpen && (
        <span className="truncate" data-type={type}>
          {preview}
        </span>
      )}
      <span className="quiet json-size">{size}</span>
    </span>
  );
}

function typeOf(first = ''): string {
  if (first === '"') return 'string';
  if (first === '[' || first === '{') return 'container';
  return /[\d-]/.test(first) ? 'number' : 'literal';
}

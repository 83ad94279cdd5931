import { ChevronDown, ChevronUp } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { findMatches, MAX_MATCHES } from '../../../core/calls/result/find.ts';
import { Outline } from '../../../core/calls/result/outline.ts';
import { INLINE_LENGTH } from '../../../core/calls/result/tree.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import type { Search } from './Excerpt.tsx';
import { PagedText } from './PagedText.tsx';
import { TreeRows } from './TreeRows.tsx';
import './JsonTree.css';

const COMPACT_LENGTH = 1000;

interface JsonTreeProps {
  /** Any text. A JSON array or object is shown as a tree. */
  text: string;
  /** Names the tree and its controls. */
  label?: string;
  /** The text's outline, where the caller has made it already. */
  outline?: Outline;
  /** A short text has no toolbar. */
  compact?: boolean;
}

export function JsonTree({
  text,
  label = 'JSON',
  outline: given,
  compact,
}: JsonTreeProps): ReactNode {
  const outline = useMemo(() => given ?? Outline.of(text), [given, text]);
  const [raw, setRaw] = useState(false);
  const [{ query, place }, setFind] = useState({ query: '', place: 0 });
  // Another text starts afresh. A key would do that too, but rebuilding the elements is slower.
  const [viewed, setViewed] = useState(text);
  if (viewed !== text) {
    setViewed(text);
    setRaw(false);
    setFind({ query: '', place: 0 });
  }
  const matches = useMemo(() => findMatches(text, query), [text, query]);
  const search: Search = { matches, shown: matches[place] };

  const tree = outline && outline.size(outline.root) > 0 ? outline : undefined;
  const copy = <CopyButton label={`Copy ${label}`} text={() => text} />;
  if (!tree && text.length <= INLINE_LENGTH) {
    return (
      <div className="json-view json-short">
        {text === '' ? (
          <p className="quiet grow">Empty text</p>
        ) : (
          <pre className="grow">{text}</pre>
        )}
        {copy}
      </div>
    );
  }

  if (tree && compact && text.length <= COMPACT_LENGTH) {
    return (
      <div className="json-view json-short">
        <div className="grow">
          <TreeRows outline={tree} label={label} search={search} />
        </div>
        {copy}
      </div>
    );
  }

  const step = (by: number): void =>
    setFind({ query, place: (place + by + matches.length) % (matches.length || 1) });
  const stepOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step(event.shiftKey ? -1 : 1);
  };
  return (
    <div className="json-view">
      <div className="json-toolbar">
        <input
          type="search"
          className="grow"
          aria-label={`Find in ${label}`}
          placeholder="Find"
          value={query}
          onChange={(event) => setFind({ query: event.target.value, place: 0 })}
          onKeyDown={stepOnEnter}
        />
        <output className="quiet">{query && describePlace(place, matches.length)}</output>
        {matches.length > 1 && (
          <>
            <IconButton
              icon={ChevronUp}
              label="Previous match"
              repeatable
              onClick={() => step(-1)}
            />
            <IconButton icon={ChevronDown} label="Next match" repeatable onClick={() => step(1)} />
          </>
        )}
        {tree && (
          <Button variant="quiet" aria-pressed={raw} onClick={() => setRaw(!raw)}>
            Raw
          </Button>
        )}
        {copy}
      </div>
      {tree && !raw ? (
        <TreeRows outline={tree} label={label} search={search} />
      ) : (
        <PagedText text={text} search={search} />
      )}
    </div>
  );
}

function describePlace(place: number, matches: number): string {
  if (matches === 0) return 'No match';
  return `${place + 1} of ${matches}${matches === MAX_MATCHES ? '+' : ''}`;
}

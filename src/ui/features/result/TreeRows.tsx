import { ChevronRight } from 'lucide-react';
import { useId, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import type { Outline, Span } from '../../../core/calls/result/outline.ts';
import { initiallyOpen, pathTo, visibleRows, type Row } from '../../../core/calls/result/tree.ts';
import type { Search } from './Excerpt.tsx';
import { RowText } from './RowText.tsx';

interface TreeRowsProps {
  outline: Outline;
  label: string;
  search: Search;
}

interface View {
  outline: Outline;
  open: ReadonlySet<string>;
  activeId?: string;
  /** The match that was last opened up to. */
  match?: Span;
}

function follow(view: View | undefined, outline: Outline, match: Span | undefined): View {
  if (view?.outline !== outline) view = { outline, open: initiallyOpen(outline) };
  if (!match || match === view.match) return view;
  const ids = pathTo(outline, match.start).map((row) => row.id);
  const activeId = ids.pop();
  return { outline, open: new Set([...view.open, ...ids]), activeId, match };
}

/** A JSON tree as one tab stop, with the keys of a file tree. */
export function TreeRows({ outline, label, search }: TreeRowsProps): ReactNode {
  const prefix = useId();
  const [chosen, setView] = useState<View>();
  // Only the user's own acts are kept, so a search leaves no trail of open rows behind.
  const view = useMemo(
    () => follow(chosen, outline, search.shown),
    [chosen, outline, search.shown],
  );
  const rows = useMemo(() => visibleRows(outline, view.open), [outline, view.open]);
  const active = rows.find((row) => row.id === view.activeId) ?? rows[0]!;

  const moveTo = (row: Row | undefined): void => {
    if (!row?.depth) return;
    setView({ ...view, activeId: row.id });
    document.getElementById(prefix + row.id)?.scrollIntoView({ block: 'nearest' });
  };
  const toggle = (row: Row): void => {
    const open = new Set(view.open);
    if (!open.delete(row.id) && row.size > 0) open.add(row.id);
    setView({ ...view, open, activeId: row.id });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = rows.indexOf(active);
    const isOpen = view.open.has(active.id);
    const act = {
      ArrowDown: () => moveTo(rows[index + 1]),
      ArrowUp: () => moveTo(rows[index - 1]),
      ArrowRight: () => (isOpen ? moveTo(rows[index + 1]) : toggle(active)),
      ArrowLeft: () => (isOpen ? toggle(active) : moveTo(active.parent)),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      Enter: () => toggle(active),
      ' ': () => toggle(active),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };
  const isSelecting = (): boolean => getSelection()?.isCollapsed === false;

  return (
    <div
      className="json-tree code"
      role="tree"
      aria-label={label}
      aria-activedescendant={prefix + active.id}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onCopy={(event) => {
        if (isSelecting()) return;
        event.preventDefault();
        event.clipboardData.setData('text/plain', valueText(outline, active));
      }}
    >
      {rows.map((row) => (
        // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the tree has the focus and the keys
        <div
          key={row.id}
          id={prefix + row.id}
          role="treeitem"
          aria-level={row.depth}
          aria-selected={row === active}
          aria-expanded={row.size > 0 ? view.open.has(row.id) : undefined}
          style={{ paddingLeft: `min(${row.depth * 12 + 4}px, 45%)` }}
          onClick={() => isSelecting() || toggle(row)}
        >
          {row.size > 0 && <ChevronRight />}
          <RowText outline={outline} row={row} isOpen={view.open.has(row.id)} search={search} />
        </div>
      ))}
    </div>
  );
}

/** A string is copied as its text, and anything else as its JSON. */
function valueText(outline: Outline, { value }: Row): string {
  const json = outline.slice(value);
  return (json.startsWith('"') && (tryParseJson(json) as string | undefined)) || json;
}

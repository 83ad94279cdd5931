import { useEffect, useEffectEvent, useId, useRef } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { revealRow, useRowsInView } from './use-rows-in-view.ts';
import './ListBox.css';

interface ListBoxProps<T> {
  label: string;
  items: readonly T[];
  rowHeight: number;
  keyOf: (item: T) => string;
  /** -1 for none. */
  selectedIndex: number;
  onSelect: (item: T) => void;
  /** Enter on the selected row. */
  onOpen?: (item: T) => void;
  /** A heading parts the rows, and cannot be selected. */
  isHeading?: (item: T) => boolean;
  attributesOf?: (item: T) => Record<string, string | undefined>;
  children: (item: T) => ReactNode;
}

/** A list of any length, as one tab stop. Only the rows in view are drawn. */
export function ListBox<T>(props: ListBoxProps<T>): ReactNode {
  const { items, rowHeight, keyOf, selectedIndex, onSelect, isHeading } = props;
  const list = useRef<HTMLDivElement>(null);
  const activeId = useId();
  const rows = useRowsInView(list, items.length, rowHeight);

  const selected = items[selectedIndex];
  const selectedKey = selected === undefined ? undefined : keyOf(selected);
  const reveal = useEffectEvent(() => revealRow(list.current!, selectedIndex, rowHeight));
  useEffect(() => {
    if (selectedKey !== undefined) reveal();
  }, [selectedKey]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && selected !== undefined) {
      event.preventDefault();
      return props.onOpen?.(selected);
    }
    const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / rowHeight) - 1);
    const moves: Record<string, [from: number, step: number]> = {
      ArrowDown: [selectedIndex + 1, 1],
      ArrowUp: [selectedIndex - 1, -1],
      PageDown: [Math.min(selectedIndex + page, items.length - 1), 1],
      PageUp: [Math.max(selectedIndex - page, 0), 1],
      Home: [0, 1],
      End: [items.length - 1, -1],
    };
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    for (let index = move[0]; index in items; index += move[1]) {
      if (!isHeading?.(items[index]!)) return onSelect(items[index]!);
    }
  };

  return (
    <div
      ref={list}
      className="listbox"
      role="listbox"
      aria-label={props.label}
      aria-activedescendant={rows.includes(selectedIndex) ? activeId : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: items.length * rowHeight }}>
        {rows.map((index) => {
          const item = items[index]!;
          const style = { top: index * rowHeight, height: rowHeight };
          return isHeading?.(item) ? (
            <div key={keyOf(item)} className="listbox-heading" style={style} aria-hidden>
              {props.children(item)}
            </div>
          ) : (
            <button
              key={keyOf(item)}
              id={index === selectedIndex ? activeId : undefined}
              type="button"
              className="listbox-row"
              style={style}
              role="option"
              aria-selected={index === selectedIndex}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              tabIndex={-1}
              onFocus={() => list.current?.focus()}
              onClick={() => onSelect(item)}
              {...props.attributesOf?.(item)}
            >
              {props.children(item)}
            </button>
          );
        })}
      </div>
    </div>
  );
}

import { useLayoutEffect, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';

/** Rows beyond each edge, so that a quick scroll shows no blank. */
const SPARE_ROWS = 6;

/**
 * The indexes of the rows to draw in a scrolling list. Its rows have one height, so this is only
 * arithmetic: a library that measures rows would add a seventh to the panel's first script.
 */
export function useRowsInView(
  list: RefObject<HTMLElement | null>,
  count: number,
  rowHeight: number,
): number[] {
  const [first, setFirst] = useState(0);
  // Most lists fit in this height, so they are drawn once, without a measurement.
  const [height, setHeight] = useState(innerHeight / 3);
  useLayoutEffect(() => {
    const element = list.current!;
    const follow = (): void => setFirst(Math.floor(element.scrollTop / rowHeight));
    const onScroll = (): void => flushSync(follow);
    const observer = new ResizeObserver(() =>
      flushSync(() => {
        follow();
        setHeight((before) => Math.max(before, element.clientHeight));
      }),
    );
    observer.observe(element);
    element.addEventListener('scroll', onScroll);
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
    };
  }, [list, rowHeight]);

  const fitting = Math.ceil(height / rowHeight);
  // A list that has just become shorter is drawn before the browser has scrolled it back.
  const top = Math.max(0, Math.min(first, count - fitting));
  const start = Math.max(0, top - SPARE_ROWS);
  const end = Math.min(count, top + fitting + SPARE_ROWS);
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}

/** Scrolls no further than it takes to show a row. */
export function revealRow(list: HTMLElement, index: number, rowHeight: number): void {
  const top = index * rowHeight;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + rowHeight - list.clientHeight));
}

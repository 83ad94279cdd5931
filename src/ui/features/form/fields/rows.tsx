import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../../../components/Button.tsx';

const PAGE = 250;

/** The first of very many rows, and the button that shows more. All of them are sent. */
export function usePage<T>(rows: T[]): { shown: T[]; more: ReactNode; showAll: () => void } {
  const [limit, setLimit] = useState(PAGE);
  const rest = rows.length - limit;
  return {
    shown: rest > 0 ? rows.slice(0, limit) : rows,
    more: rest > 0 && (
      <Button onClick={() => setLimit(limit + PAGE)}>
        Show more ({rest.toLocaleString('en-US')} left)
      </Button>
    ),
    showAll: () => setLimit(Math.max(limit, rows.length + 1)),
  };
}

/** Makes a change that adds or removes rows, and puts the focus where the user goes on. */
export function thenFocus(change: () => void, find: () => Element | null | undefined): void {
  flushSync(change);
  (find() as HTMLElement | null | undefined)?.focus();
}

export function firstInputOf(row: Element | null | undefined): Element | null | undefined {
  return row?.querySelector('input, select, textarea') ?? row?.querySelector('button:enabled');
}

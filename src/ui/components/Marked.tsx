import type { ReactNode } from 'react';

/** Text with the first match of a filter marked. */
export function Marked({ text, query }: { text: string; query: string }): ReactNode {
  const start = query ? text.toLowerCase().indexOf(query.toLowerCase()) : -1;
  if (start < 0) return text;
  const end = start + query.length;
  return (
    <>
      {text.slice(0, start)}
      <mark>{text.slice(start, end)}</mark>
      {text.slice(end)}
    </>
  );
}

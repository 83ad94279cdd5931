import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';

const PAGE = 50;

/** Draws the first items of a list, and more on request, so that a long one opens as soon as a short one. */
export function Paged<T>({
  items,
  children,
}: {
  items: readonly T[];
  children: (item: T, index: number) => ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const left = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map(children)}
      {left > 0 && (
        <div className="row padded">
          <Button repeatable onClick={() => setShown(shown * 4)}>
            Show {Math.min(left, shown * 3)} more
          </Button>
          <span className="quiet">of {left}</span>
        </div>
      )}
    </>
  );
}

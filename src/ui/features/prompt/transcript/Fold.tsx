import { ChevronRight } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';

interface FoldProps extends Omit<ComponentProps<'div'>, 'children'> {
  summary: ReactNode;
  /** Drawn only once it is opened: a long run has many of these, with large contents. */
  children: () => ReactNode;
}

export function Fold({ summary, children, ...props }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div {...props}>
      <button
        type="button"
        className="fold"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight className="fold-mark" />
        {summary}
      </button>
      {isOpen && <div className="fold-body">{children()}</div>}
    </div>
  );
}

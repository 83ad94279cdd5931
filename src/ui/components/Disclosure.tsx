import { ChevronRight } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import './Disclosure.css';

interface DisclosureProps extends ComponentProps<'details'> {
  summary: ReactNode;
}

/** A row that opens. What is in it is drawn only while it is open. */
export function Disclosure({
  summary,
  open = false,
  children,
  ...props
}: DisclosureProps): ReactNode {
  const [isOpen, setIsOpen] = useState(open);
  return (
    <details
      className="disclosure"
      open={isOpen}
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
      {...props}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}

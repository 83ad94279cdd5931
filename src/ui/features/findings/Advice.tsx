import type { ReactNode } from 'react';
import './Advice.css';

/** A rule's own wording, whose only Markdown is code spans. */
export function Advice({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div className="advice">
      <h3>{title}</h3>
      <p>
        {text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
      </p>
    </div>
  );
}

import { useId, type ReactNode } from 'react';
import './Labelled.css';

interface LabelledProps {
  label: string;
  hint?: ReactNode;
  /** Draws the control, with the attributes that tie it to its label and hint. */
  children: (props: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="quiet">
          {hint}
        </p>
      )}
    </div>
  );
}

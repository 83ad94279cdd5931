import { useId, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeProblem } from '../../../core/base/json/value.ts';
import type { Problems } from './problems.ts';

interface JsonArgumentsProps {
  text: string;
  problems: Problems;
  onChange: (text: string) => void;
}

export function JsonArguments({ text, problems, onChange }: JsonArgumentsProps): ReactNode {
  const id = useId();
  const messages = useStore(problems, (all) => all.map(describeProblem).join('\n'));
  return (
    <div className="field">
      <textarea
        className="code json-arguments"
        aria-label="Arguments as JSON"
        aria-invalid={messages !== ''}
        aria-describedby={id}
        spellCheck={false}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
      <p id={id} className="field-problem" aria-live="polite">
        {messages}
      </p>
    </div>
  );
}

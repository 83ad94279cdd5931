import type { ReactNode } from 'react';
import { printEntry } from '../../../../core/calls/form/json-text.ts';
import type { ControlProps } from './context.ts';
import { thenFocus } from './rows.tsx';

/** For a schema that no other control expresses, or a value that its own control cannot show. */
export function JsonControl({ entry, attributes, onChange }: ControlProps): ReactNode {
  const type = (text: string): void => {
    if (text !== '') return onChange({ kind: 'json', text });
    // Once it is empty, the field's own control may replace it.
    thenFocus(
      () => onChange(undefined),
      () => document.getElementById(attributes.id),
    );
  };
  return (
    <textarea
      {...attributes}
      className="code"
      placeholder='JSON, such as "text", 1 or {"a": true}'
      spellCheck={false}
      value={entry ? printEntry(entry) : ''}
      onChange={({ target }) => type(target.value)}
    />
  );
}

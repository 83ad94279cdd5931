import type { ReactNode } from 'react';
import { printEntry } from '../../../../core/schema/form/json-text.ts';
import type { ControlProps } from './context.ts';

/** For a schema that no other control expresses, or a value that its own control cannot show. */
export function JsonControl({ entry, attributes, onChange }: ControlProps): ReactNode {
  return (
    <textarea
      {...attributes}
      className="code"
      placeholder='JSON, such as "text", 1 or {"a": true}'
      spellCheck={false}
      value={entry ? printEntry(entry) : ''}
      onChange={({ target }) =>
        onChange(target.value === '' ? undefined : { kind: 'json', text: target.value })
      }
    />
  );
}

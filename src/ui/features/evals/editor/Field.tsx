import { useId, useState, type ChangeEvent, type ReactNode } from 'react';
import { messageOf } from '../../../../core/base/errors.ts';
import { bareValue } from '../../../../core/runs/evals/file/json-document.ts';
import { toPointer, type Path } from '../../../../core/base/json/pointer.ts';
import { Button } from '../../../components/Button.tsx';
import { useDraft, useWorkspace } from '../hooks.ts';
import { focusField, useEditing } from './editing.ts';
import './Field.css';

interface Looks {
  label: string;
  path: Path;
  placeholder?: string;
  isCode?: boolean;
  /** Makes it a field of one line. */
  suggestions?: readonly string[];
}

interface FieldProps extends Looks {
  value: string;
  /** The field edits the key of the value at this path. Its `path` then only names the control. */
  keyOf?: Path;
  /** Puts typed text into the file, and gives the `value` that follows. Throws if it cannot. */
  onCommit: (text: string) => string;
}

/** What is typed is never rewritten under the cursor. Text that the file cannot take is kept as a draft. */
export function Field(props: FieldProps): ReactNode {
  const { label, path, keyOf, value, suggestions, isCode } = props;
  const id = useId();
  const workspace = useWorkspace();
  const spot = { path: keyOf ?? path, isKey: keyOf !== undefined };
  const draft = useDraft(spot);
  const [typed, setTyped] = useState<{ text: string; standsFor: string }>();
  // An edit from elsewhere, such as Undo, replaces what was typed.
  if (typed && typed.standsFor !== value) setTyped(undefined);
  const [text, error] = [draft?.text ?? typed?.text ?? value, draft?.error];

  const onChange = ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void => {
    try {
      workspace.dropDraft(spot);
      setTyped({ text: target.value, standsFor: props.onCommit(target.value) });
    } catch (failure) {
      workspace.keepDraft({ ...spot, text: target.value, error: messageOf(failure) });
    }
  };
  const discard = (): void => {
    workspace.dropDraft(spot);
    focusField(path);
  };
  const control = {
    className: isCode ? 'code' : undefined,
    name: toPointer(path),
    value: text,
    placeholder: props.placeholder,
    spellCheck: !isCode,
    autoComplete: 'off',
    'aria-label': label,
    'aria-invalid': error !== undefined,
    'aria-describedby': error && `${id}-error`,
    onChange,
  };
  return (
    <div className="eval-field">
      {suggestions ? (
        <input {...control} list={suggestions[0] && id} />
      ) : (
        <textarea {...control} rows={1} />
      )}
      {suggestions?.[0] && (
        <datalist id={id}>
          {suggestions.map((suggestion) => (
            <option key={suggestion}>{suggestion}</option>
          ))}
        </datalist>
      )}
      {error && (
        <div className="eval-field-error">
          <p id={`${id}-error`} role="alert">
            {error}
          </p>
          <Button variant="quiet" title="Go back to the last valid text" onClick={discard}>
            Revert
          </Button>
        </div>
      )}
    </div>
  );
}

/** Edits the string at `path`. */
export function TextField(props: Looks & { value: string }): ReactNode {
  const { source, type } = useEditing();
  const commit = (text: string): string => {
    type(props.path, source.set(props.path, JSON.stringify(text)));
    return text;
  };
  // A field of one line would drop the line breaks.
  const suggestions = /[\r\n]/.test(props.value) ? undefined : props.suggestions;
  return <Field {...props} suggestions={suggestions} onCommit={commit} />;
}

/** Edits the value at `path` as its own JSON text. */
export function JsonField(props: Looks & { onType?: () => void }): ReactNode {
  const { source, type } = useEditing();
  const commit = (text: string): string => {
    props.onType?.();
    const json = bareValue(text);
    type(props.path, source.set(props.path, json));
    return json;
  };
  return <Field {...props} isCode value={source.get(props.path) ?? ''} onCommit={commit} />;
}

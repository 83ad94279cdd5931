import { Undo2 } from 'lucide-react';
import { useId, useRef, useState, type ReactNode } from 'react';
import { count } from '../../../core/base/text.ts';
import {
  LONGEST_DESCRIPTION,
  subjectName,
  type Subject,
} from '../../../core/agent/wording/overrides.ts';
import { Badge } from '../../components/Badge.tsx';
import { IconButton } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';

interface DescriptionFieldProps {
  subject: Subject;
  /** Absent if the page has no such tool or parameter now. */
  pages?: string;
  own?: string;
  onChange: (own: string | undefined) => void;
}

/** Shows what the model reads: the page's description until the user changes it. */
export function DescriptionField({
  subject,
  pages,
  own,
  onChange,
}: DescriptionFieldProps): ReactNode {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [tooLong, setTooLong] = useState<string>();
  const name = subjectName(subject);
  const change = (text: string | undefined): void => {
    const isTooLong = text !== undefined && text !== pages && text.length > LONGEST_DESCRIPTION;
    setTooLong(isTooLong ? text : undefined);
    if (!isTooLong) onChange(text === pages ? undefined : text);
  };
  const restore = (): void => {
    change(undefined);
    field.current?.focus();
  };
  return (
    <div className="wording-field" data-reworded={own !== undefined}>
      <div className="row">
        <label htmlFor={id} className="grow">
          {subject.parameter === undefined ? 'Description' : <code>{subject.parameter}</code>}
        </label>
        {own !== undefined && (
          <>
            <Badge tone="special">your wording</Badge>
            <CopyButton label={`Copy your wording of ${name}`} text={() => own} />
            <IconButton
              icon={Undo2}
              label={`Restore the page’s wording of ${name}`}
              onClick={restore}
            />
          </>
        )}
      </div>
      <textarea
        ref={field}
        id={id}
        rows={1}
        placeholder="No description"
        value={tooLong ?? own ?? pages}
        aria-invalid={tooLong !== undefined}
        aria-describedby={`${id}-note`}
        onChange={({ target }) => change(target.value)}
      />
      <p id={`${id}-note`} className="quiet">
        {tooLong === undefined ? (
          own !== undefined && pageNote(pages, own)
        ) : (
          <span role="alert">
            This exceeds the limit of {count(LONGEST_DESCRIPTION, 'character')}, so it is not used.
          </span>
        )}
      </p>
    </div>
  );
}

function pageNote(pages: string | undefined, own: string): string {
  if (pages === undefined) return 'This is not on the page now.';
  if (pages === own) return 'The page now says the same.';
  return pages === '' ? 'The page gives no description.' : `The page says: ${pages}`;
}

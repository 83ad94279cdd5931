import { Eye, EyeOff, LockOpen } from 'lucide-react';
import {
  useState,
  type ChangeEvent,
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { flushSync } from 'react-dom';
import { isNull, type Entry } from '../../../../core/calls/form/entry.ts';
import type { Plan } from '../../../../core/calls/form/plan.ts';
import { isDeclaredNotSecret, isPasswordAt } from '../../../../core/calls/form/secrets.ts';
import { formatExample } from '../../../../core/tools/schema/formats.ts';
import { boundOf, listOf, textOf, valuesOf } from '../../../../core/tools/schema/merged.ts';
import { IconButton } from '../../../components/Button.tsx';
import { useForm, type ControlProps } from './context.ts';
import { Picker } from './Picker.tsx';

const LONG_TEXT = 300;

/**
 * A string or a number, in a plain text input: the browser's number and date inputs rewrite or hide
 * what is typed into them.
 */
export function TextControl({ path, plan, entry, attributes, onChange }: ControlProps): ReactNode {
  const { tool, declareNotSecret } = useForm();
  const isPassword = isPasswordAt(tool, path);
  const isNotSecret = isDeclaredNotSecret(tool, path);
  const isNumber = plan.control === 'number';
  const text = textIn(entry);
  const [revealed, setRevealed] = useState(false);
  // Once it is a text area it stays one, or the cursor would be lost.
  const [hadLines, setHadLines] = useState(
    () => !isNumber && (isLong(plan) || text.length > LONG_TEXT),
  );
  if (!hadLines && /[\r\n]/.test(text)) setHadLines(true);

  const type = (next: string): void => {
    if (next === '') onChange(undefined);
    else onChange(isNumber ? { kind: 'number', text: next } : { kind: 'value', value: next });
  };
  const insertLines = (
    event: KeyboardEvent<HTMLInputElement> | ClipboardEvent<HTMLInputElement>,
    lines: string,
  ): void => {
    if (isNumber || isPassword) return;
    event.preventDefault();
    const { selectionStart: start, selectionEnd: end } = event.currentTarget;
    const head = text.slice(0, start!) + lines.replace(/\r\n?/g, '\n');
    flushSync(() => type(head + text.slice(end!)));
    const area = document.getElementById(attributes.id) as HTMLTextAreaElement;
    area.focus();
    area.setSelectionRange(head.length, head.length);
  };
  const shared = {
    ...attributes,
    value: text,
    placeholder: text === '' ? placeholderOf(plan, entry) : undefined,
    spellCheck: false,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      type(event.target.value),
  };

  return (
    <div className="row field-input">
      {hadLines && !isNumber && (revealed || !isPassword) ? (
        <textarea {...shared} />
      ) : (
        <input
          {...shared}
          type={isPassword && !revealed ? 'password' : 'text'}
          inputMode={isNumber ? 'decimal' : undefined}
          onKeyDown={(event) => event.key === 'Enter' && event.shiftKey && insertLines(event, '\n')}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData('text');
            if (pasted.trim().includes('\n')) insertLines(event, pasted);
          }}
        />
      )}
      {isPassword && (
        <IconButton
          icon={revealed ? EyeOff : Eye}
          label={revealed ? 'Hide' : 'Reveal'}
          aria-describedby={`${attributes.id}-name`}
          onClick={() => setRevealed(!revealed)}
        />
      )}
      {(isPassword || isNotSecret) && (
        <IconButton
          icon={LockOpen}
          label="Not a secret"
          title="Not a secret: show this field, and keep it in drafts and the log"
          aria-pressed={isNotSecret}
          aria-describedby={`${attributes.id}-name`}
          data-agent-action="form.not-secret"
          onClick={() => declareNotSecret(path, !isNotSecret)}
        />
      )}
      {!isNumber && (
        <Picker merged={plan.merged} nameId={`${attributes.id}-name`} text={text} onPick={type} />
      )}
    </div>
  );
}

function textIn(entry: Entry | undefined): string {
  if (entry?.kind === 'number') return entry.text;
  return entry?.kind === 'value' && typeof entry.value === 'string' ? entry.value : '';
}

function isLong({ merged }: Plan): boolean {
  const [format, max] = [textOf(merged, 'format'), boundOf(merged, 'maxLength')];
  if (format !== undefined) return ['textarea', 'markdown', 'html', 'multiline'].includes(format);
  return textOf(merged, 'contentMediaType') !== undefined || (max > LONG_TEXT && max < Infinity);
}

/** Says whether an empty input sends null, an empty string or nothing. */
function placeholderOf({ merged }: Plan, entry: Entry | undefined): string | undefined {
  if (entry) return isNull(entry) ? 'null' : '"" (an empty string)';
  const [preset] = valuesOf(merged, 'default');
  if (preset !== undefined) return `left out (default ${JSON.stringify(preset)})`;
  const example = valuesOf(merged, 'examples').flatMap(listOf)[0] ?? formatExample(merged);
  return typeof example === 'string' || typeof example === 'number' ? `e.g. ${example}` : undefined;
}

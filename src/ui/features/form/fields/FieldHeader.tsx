import { Eraser } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Json } from '../../../../core/base/json/value.ts';
import { entryOf, isNull, type Entry } from '../../../../core/calls/form/entry.ts';
import { hintOf } from '../../../../core/calls/form/hint.ts';
import type { Control, Plan } from '../../../../core/calls/form/plan.ts';
import { textOf, valuesOf } from '../../../../core/tools/schema/merged.ts';
import { IconButton } from '../../../components/Button.tsx';
import type { FieldProps } from './context.ts';
import { thenFocus } from './rows.tsx';

interface FieldHeaderProps extends Pick<
  FieldProps,
  'path' | 'entry' | 'required' | 'label' | 'actions'
> {
  id: string;
  plan: Plan;
  isGroup: boolean;
  /** Shown after the name. */
  children: ReactNode;
  onChange: (entry: Entry | undefined) => void;
}

const EMPTY: Partial<Record<Control, { value: Json; label: string }>> = {
  string: { value: '', label: 'Send an empty string' },
  array: { value: [], label: 'Send an empty array' },
  checks: { value: [], label: 'Send an empty array' },
  object: { value: {}, label: 'Send an empty object' },
};

/** A field's name and rules, and the buttons for values that cannot be typed. */
export function FieldHeader(props: FieldHeaderProps): ReactNode {
  const { id, path, plan, entry, required, isGroup, actions, onChange } = props;
  const key = path.at(-1) ?? 'arguments';
  const title = textOf(plan.merged, 'title');
  const Name = isGroup ? 'span' : 'label';
  const deprecated = valuesOf(plan.merged, 'deprecated').includes(true) && 'deprecated';
  const hint = [
    isRestated(title, key) || plan.selectors.length + plan.tags.length > 0 ? '' : title,
    deprecated,
    hintOf(plan),
  ]
    .filter(Boolean)
    .join(', ');

  const empty = EMPTY[plan.control];
  const holdsNothing = !entry || isNull(entry) || isEmpty(entry);
  // What was typed comes back when `null` is pressed a second time.
  const [beforeNull, setBeforeNull] = useState<Entry>();
  const toggle = (value: Json, pressed: boolean): void => {
    setBeforeNull(value === null && !pressed ? entry : undefined);
    onChange(pressed ? (value === null ? beforeNull : undefined) : entryOf(value));
  };
  const chip = (value: Json, label: string, pressed: boolean): ReactNode => (
    <button
      type="button"
      className="field-chip code"
      aria-label={label}
      aria-describedby={`${id}-name`}
      aria-pressed={pressed}
      title={label}
      onClick={() => toggle(value, pressed)}
    >
      {JSON.stringify(value)}
    </button>
  );

  return (
    <div className="field-header">
      {props.label}
      <Name
        id={`${id}-name`}
        htmlFor={isGroup ? undefined : id}
        className={props.label ? 'visually-hidden' : 'code field-name'}
        data-required={(required && !actions) || undefined}
      >
        {nameOf(path)}
      </Name>
      {props.children}
      <span className="quiet truncate field-hint" title={hint}>
        {hint}
      </span>
      {empty && holdsNothing && chip(empty.value, empty.label, !!entry && !isNull(entry))}
      {plan.nullable && chip(null, 'Send null', isNull(entry))}
      {isGroup && !holdsNothing && !required && (
        <IconButton
          icon={Eraser}
          label="Leave out"
          aria-describedby={`${id}-name`}
          onClick={({ currentTarget: { parentElement } }) =>
            thenFocus(
              () => onChange(undefined),
              () => parentElement?.querySelector('.field-chip'),
            )
          }
        />
      )}
      {actions}
    </div>
  );
}

/** `age`, or `tags[2]` for an item. */
function nameOf(path: FieldProps['path']): string {
  const key = path.at(-1) ?? 'arguments';
  return typeof key === 'number' ? `${nameOf(path.slice(0, -1))}[${key}]` : key || '""';
}

function isEmpty(entry: Entry): boolean {
  if (entry.kind === 'object') return entry.members.every(({ parked }) => parked);
  return entry.kind === 'array'
    ? entry.items.length === 0
    : entry.kind === 'value' && entry.value === '';
}

/** Generators give `first_name` the title "First Name". */
function isRestated(title: string | undefined, key: string | number): boolean {
  const letters = (text: string): string => text.replace(/[\s_-]/g, '').toLowerCase();
  return title === undefined || letters(title) === letters(String(key));
}

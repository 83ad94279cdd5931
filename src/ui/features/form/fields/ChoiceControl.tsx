import type { ReactNode } from 'react';
import type { Json } from '../../../../core/base/json/value.ts';
import { fingerprint } from '../../../../core/tools/schema/equal.ts';
import type { Choice } from '../../../../core/calls/form/choices.ts';
import { unlessEmptied } from '../../../../core/calls/form/edit.ts';
import { entryOf, isNull } from '../../../../core/calls/form/entry.ts';
import { read } from '../../../../core/calls/form/read.ts';
import type { ControlProps } from './context.ts';

export function ChoiceControl(props: ControlProps): ReactNode {
  const { plan, entry, required, attributes, onChange } = props;
  const { choices } = plan;
  const spell = spellerFor(choices);
  const { value } = read(entry);
  const isNullAside = plan.nullable && isNull(entry);
  return (
    <select
      {...attributes}
      data-blank={!entry || undefined}
      value={value === undefined || isNullAside ? '' : spell(value)}
      onChange={({ target }) => {
        const choice = choices[target.selectedIndex - 1];
        onChange(choice && entryOf(choice.value));
      }}
    >
      <option value="">{required ? '(choose)' : '(left out)'}</option>
      {choices.map((choice, index) => (
        <option key={index} value={spell(choice.value)}>
          {labelOf(choice, spell)}
        </option>
      ))}
    </select>
  );
}

/** A set of choices. The items are sent in the order in which they were ticked. */
export function ChecksControl(props: ControlProps): ReactNode {
  const { plan, entry, required, attributes, onChange } = props;
  const spell = spellerFor(plan.choices);
  const { value: held } = read(entry);
  const ticked = Array.isArray(held) ? held : [];
  const toggle = (value: Json, checked: boolean): void => {
    const next = checked
      ? [...ticked, value]
      : ticked.filter((each) => spell(each) !== spell(value));
    onChange(unlessEmptied(entryOf(next), required));
  };
  return (
    <div className="row wrap field-checks">
      {plan.choices.map((choice, index) => (
        <label key={index} className="row">
          <input
            type="checkbox"
            name={attributes.name}
            aria-invalid={attributes['aria-invalid']}
            value={spell(choice.value)}
            checked={ticked.some((each) => spell(each) === spell(choice.value))}
            onChange={({ target }) => toggle(choice.value, target.checked)}
          />
          {labelOf(choice, spell)}
        </label>
      ))}
    </div>
  );
}

/** Strings go without quotes, unless one could then be taken for another choice, as `"1"` for `1`. */
function spellerFor(choices: Choice[]): (value: Json) => string {
  const others = new Set(
    choices.flatMap(({ value }) => (typeof value === 'string' ? [] : fingerprint(value))),
  );
  return (value) =>
    typeof value === 'string' && !others.has(value) && /^[^\s"](.*\S)?$/.test(value)
      ? value
      : fingerprint(value);
}

/** The value is always in view: it is what the tool gets. */
function labelOf({ value, title }: Choice, spell: (value: Json) => string): string {
  const text = spell(value);
  if (!title) return text;
  return title.toLowerCase() === text.toLowerCase() ? title : `${title} (${text})`;
}

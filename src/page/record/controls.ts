import type { Choice, Control } from '../../core/tools/recording.ts';
import { accessibleName } from '../markup/name.ts';
import { controlsOf } from '../sources/forms.ts';

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const BUTTONS = /^(?:submit|button|reset|image)$/;
const MOST_CHOICES = 200;
const LONGEST_LABEL = 200;

export function isField(target: unknown): target is Field {
  const isControl =
    target instanceof HTMLInputElement ||
    target instanceof HTMLTextAreaElement ||
    target instanceof HTMLSelectElement;
  return isControl && !BUTTONS.test(target.type);
}

export function labelOf(element: Element): string {
  return (accessibleName(element) || element.getAttribute('placeholder') || '')
    .trim()
    .slice(0, LONGEST_LABEL);
}

/** The radio buttons or the checkboxes that share a name, the first of which stands for all. */
export function groupOf(field: Field): HTMLInputElement[] {
  if (!field.name || !/^(?:radio|checkbox)$/.test(field.type)) return [];
  const all = field.form
    ? controlsOf(field.form)
    : Array.from((field.getRootNode() as ParentNode).querySelectorAll('input'));
  return (all as HTMLInputElement[]).filter(
    ({ name, type }) => name === field.name && type === field.type,
  );
}

export function fieldsOf(form: HTMLFormElement): Field[] {
  return controlsOf(form)
    .filter(isField)
    .filter((field) => !field.disabled && (groupOf(field)[0] ?? field) === field);
}

export function controlOf(field: Field): Control {
  const { name, type, required, value } = field;
  const common = { name, label: labelOf(field), type, required };
  const choicesOf = (all: (HTMLOptionElement | HTMLInputElement)[]): Choice[] =>
    all.slice(0, MOST_CHOICES).map((each) => ({
      value: each.value,
      label: each instanceof HTMLOptionElement ? each.label : labelOf(each),
    }));
  if (field instanceof HTMLSelectElement) {
    const chosen = Array.from(field.selectedOptions, (option) => option.value);
    const choices = choicesOf(Array.from(field.options).filter(({ disabled }) => !disabled));
    return {
      ...common,
      type: field.multiple ? 'multiple' : 'select',
      value: field.multiple ? chosen : value,
      choices,
    };
  }
  const group = groupOf(field);
  if (type === 'radio' || group.length > 1) {
    const chosen = group.filter(({ checked }) => checked).map((each) => each.value);
    const label =
      field
        .closest('fieldset')
        ?.querySelector('legend')
        ?.textContent.trim()
        .slice(0, LONGEST_LABEL) ?? '';
    return {
      ...common,
      label,
      choices: choicesOf(group),
      ...(type === 'radio' ? { value: chosen[0] ?? '' } : { type: 'multiple', value: chosen }),
    };
  }
  if (type === 'checkbox')
    return { ...common, value: (field as HTMLInputElement).checked, onValue: value };
  const number = (attribute: string): number | undefined => {
    const given = Number(field.getAttribute(attribute) || NaN);
    return Number.isFinite(given) ? given : undefined;
  };
  const isNumeric = type === 'number' || type === 'range';
  return {
    ...common,
    value,
    ...(isNumeric && {
      min: number('min'),
      max: number('max'),
      isWhole: /^\d*$/.test(field.getAttribute('step') ?? ''),
    }),
    minLength: number('minlength'),
    maxLength: number('maxlength'),
    pattern: field.getAttribute('pattern') ?? undefined,
  };
}

/** A widget that is no form field: an editable element, or an option of a list that a script draws. */
export function widgetOf(element: HTMLElement): { owner: Element; control: Control } | undefined {
  if (element.isContentEditable)
    return {
      owner: element,
      control: {
        name: '',
        label: element.ariaLabel ?? '',
        type: 'textarea',
        value: element.innerText.trim(),
      },
    };
  const option = element.closest('[role="option"], [role="radio"], [role="menuitemradio"]');
  const owner = option?.closest('[role="listbox"], [role="radiogroup"], [role="menu"]');
  if (!option || !owner) return undefined;
  const choiceOf = (each: Element): Choice => ({
    value: each.getAttribute('data-value') ?? each.getAttribute('value') ?? labelOf(each),
    label: labelOf(each),
  });
  const choices = Array.from(owner.querySelectorAll(`[role="${option.role}"]`))
    .slice(0, MOST_CHOICES)
    .map(choiceOf);
  return {
    owner,
    control: {
      name: '',
      label: labelOf(owner),
      type: 'select',
      value: choiceOf(option).value,
      choices,
    },
  };
}

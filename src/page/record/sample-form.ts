import type { PageForm } from '../../core/tools/recording.ts';
import { createSelectors } from '../markup/selector.ts';
import { fieldsOf, groupOf, type Field } from './controls.ts';
import { describeForm, formsInPage, submitterOf } from './forms.ts';

export { keptValues } from './kept-values.ts';

// A script sends some forms, so their requests can only be learnt from a rehearsal.

const SAMPLES: Record<string, string> = {
  email: 'sample@example.com',
  url: 'https://example.com/sample',
  tel: '5550100',
  date: '2030-01-15',
  time: '10:30',
  'datetime-local': '2030-01-15T10:30',
  month: '2030-01',
  week: '2030-W03',
  color: '#336699',
};

/** Registers a tool that fills in a form and submits it. It answers with the form as it was filled in. */
export async function offerForm(name: string, selector: string): Promise<void> {
  const selectorOf = createSelectors();
  const form = formsInPage().find((each) => selectorOf(each) === selector);
  const execute = async (): Promise<PageForm> => {
    if (!form) throw new Error('The form is not there after a new load.');
    for (const [index, field] of fieldsOf(form).entries()) {
      fill(field, index);
      // A framework draws between two fields, as it does for a user.
      await new Promise((next) => setTimeout(next));
    }
    const submitter = submitterOf(form);
    const filled = describeForm({ target: form, submitter });
    HTMLFormElement.prototype.requestSubmit.call(form, submitter);
    return filled;
  };
  await document.modelContext!.registerTool({
    name,
    description: 'Submits a form with sample values.',
    execute,
  });
}

function fill(field: Field, index: number): void {
  if (/^(?:hidden|file)$/.test(field.type) || (field as HTMLInputElement).readOnly) return;
  if (/^(?:radio|checkbox)$/.test(field.type)) {
    const box = groupOf(field).at(-1) ?? (field as HTMLInputElement);
    return void (box.checked || box.click());
  }
  // React watches the element's own setter, and would take the event for no change.
  Reflect.set(Object.getPrototypeOf(field) as object, 'value', sampleFor(field, index), field);
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Each differs from the others, so that it can be found again in the request. */
function sampleFor(field: Field, index: number): string {
  if (field instanceof HTMLSelectElement)
    return Array.from(field.options).findLast(({ disabled }) => !disabled)?.value ?? '';
  if (/^(?:number|range)$/.test(field.type)) {
    const { min, max } = field as HTMLInputElement;
    return String(Math.min(Number(max || Infinity), Number(min || 0) + index + 2));
  }
  const text = `Sample ${index + 1}`.padEnd(field.minLength, 'x');
  return SAMPLES[field.type] ?? (field.maxLength > 0 ? text.slice(-field.maxLength) : text);
}

import type { MarkupElement, ToolAttributes } from '../../core/runs/lint/markup.ts';
import { controlsOf } from '../sources/forms.ts';
import { attribute } from '../submission.ts';
import { keyOf } from './keys.ts';

export function toolAttributesOf(element: Element): ToolAttributes | undefined {
  const [name, description, autoSubmit] = ['toolname', 'tooldescription', 'toolautosubmit'].map(
    (each) => attribute(element, each) ?? undefined,
  );
  if ((name ?? description ?? autoSubmit) === undefined) return undefined;
  const hasSubmitButton = element instanceof HTMLFormElement && canBeSubmitted(element);
  return { name, description, autoSubmit, hasSubmitButton };
}

function canBeSubmitted(form: HTMLFormElement): boolean {
  if (controlsOf(form).some((control) => (control as HTMLInputElement).type === 'submit'))
    return true;
  // A form's list of controls leaves out image buttons.
  const root = Node.prototype.getRootNode.call(form) as ParentNode;
  const images = root.querySelectorAll<HTMLInputElement>('input[type="image" i]');
  return [...images].some((image) => image.form === form);
}

export function describeControl(
  control: HTMLInputElement,
  form: HTMLFormElement,
): Pick<MarkupElement, 'formTool' | 'formKey' | 'required'> {
  const blocksSubmit = control.validity.valueMissing && attribute(form, 'novalidate') === null;
  return {
    formTool: attribute(form, 'toolname')!,
    formKey: keyOf(form),
    required:
      control.required && control.willValidate ? { name: control.name, blocksSubmit } : undefined,
  };
}

import type { MarkupElement } from '../../core/runs/lint/markup.ts';
import { accessibleName } from './name.ts';
import { describeControl, toolAttributesOf } from './tool-form.ts';

const FIELDS = 'button, input:not([type="hidden" i]), select, textarea';
const CONTROLS = `${FIELDS}, a[href], area[href], summary, option, audio[controls], video[controls]`;
const MARKED = '[data-agent-action], [onclick], [toolname], [tooldescription], [toolautosubmit]';

// A form's controls shadow its properties by name, and "matches" is a likely name.
const matches = (element: Element, selector: string): boolean =>
  Element.prototype.matches.call(element, selector);

/** The tool's form that the element is a control of. */
function toolFormOf(element: Element): HTMLFormElement | undefined {
  const form = matches(element, FIELDS) ? (element as HTMLInputElement).form : null;
  return form && matches(form, '[toolname]') ? form : undefined;
}

export function isOfInterest(element: Element): boolean {
  return matches(element, MARKED) || toolFormOf(element) !== undefined;
}

/** A label stands for its field, and a component for the one control inside it. */
function controlOf(element: Element): Element {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  const inner = element.shadowRoot?.querySelectorAll(CONTROLS);
  return inner?.length === 1 && !element.hasAttribute('role') ? inner[0]! : element;
}

export function describe(element: Element): Omit<MarkupElement, 'key' | 'selector'> {
  const control = controlOf(element) as HTMLInputElement;
  const isForm = element instanceof HTMLFormElement;
  const native = matches(control, CONTROLS) || control.isContentEditable === true;
  const role = control.getAttribute('role')?.trim().toLowerCase().split(/\s+/)[0];
  const form = toolFormOf(element);
  return {
    tag: element.localName,
    action: element.getAttribute('data-agent-action') ?? undefined,
    ...(form && describeControl(element as HTMLInputElement, form)),
    declares: toolAttributesOf(element),
    submits: control.type === 'submit' || control.type === 'image',
    hasOnclick: element.hasAttribute('onclick'),
    native,
    role,
    focusable: control.hasAttribute('tabindex') || control.ariaDisabled === 'true',
    // A form needs no name. Text does not name a `<div>`, but will name the button that it ought to be.
    named: isForm || isNamed(control) || (!native && !role && control.textContent.trim() !== ''),
    described: isDescribed(element) || isDescribed(control),
  };
}

function isNamed(element: Element): boolean {
  const name = accessibleName(element);
  // HTML falls back on the placeholder, and the library does not.
  return name !== '' || Boolean((element as HTMLInputElement).placeholder?.trim?.());
}

function isDescribed({ ariaDescribedByElements }: Element): boolean {
  return ariaDescribedByElements?.some((source) => source.textContent.trim() !== '') === true;
}

import type { WireTool } from '../../core/calls/protocol/messages.ts';
import { clip } from '../../core/base/text.ts';
import { attribute } from '../submission.ts';

export function controlsOf(form: HTMLFormElement): Element[] {
  return [...(Reflect.get(HTMLFormElement.prototype, 'elements', form) as HTMLCollection)];
}

/** The declarative tools' forms by name, those in open shadow roots too. */
export function findForms(
  root: ParentNode = document,
  found = new Map<string, HTMLFormElement[]>(),
): Map<string, HTMLFormElement[]> {
  for (const element of root.querySelectorAll('*')) {
    const name = element instanceof HTMLFormElement ? attribute(element, 'toolname') : null;
    if (name !== null) found.set(name, [...(found.get(name) ?? []), element as HTMLFormElement]);
    if (element.shadowRoot instanceof ShadowRoot) findForms(element.shadowRoot, found);
  }
  return found;
}

/**
 * Of the forms with a tool's name, the one that the browser registered. That is the first to have
 * been added, which its description tells, or else its having been the tool's form before.
 */
export function formOf(
  forms: HTMLFormElement[] = [],
  description: unknown,
  earlier?: HTMLFormElement,
): HTMLFormElement | undefined {
  const described = forms.filter((form) => attribute(form, 'tooldescription') === description);
  if (earlier && described.includes(earlier)) return earlier;
  return described[0] ?? forms.find((form) => attribute(form, 'tooldescription') !== null);
}

export function findForm(name: string): HTMLFormElement | undefined {
  // An element named `forms` hides `document.forms`.
  return [...document.querySelectorAll('form')].find(
    (form) => attribute(form, 'toolname') === name,
  );
}

export function describeForm(form: HTMLFormElement): NonNullable<WireTool['form']> {
  const passwords = controlsOf(form).filter(
    (control) => control instanceof HTMLInputElement && control.type === 'password',
  );
  return {
    autoSubmit: attribute(form, 'toolautosubmit') !== null,
    passwords: passwords.slice(0, 1000).map((control) => clip(attribute(control, 'name') ?? '')),
  };
}

/** Runs in the page. A control can hide any property of its form, so prototypes are used. */
export function submitForm(forms: Element[], name: string): void {
  const matches = (form: Element, selector: string): boolean =>
    CSS.supports(`selector(${selector})`) && Element.prototype.matches.call(form, selector);
  const named = forms.filter((form) => matches(form, `[toolname="${CSS.escape(name)}"]`));
  const form = named.find((each) => matches(each, ':tool-form-active')) ?? named[0];
  const root = Node.prototype.getRootNode.call(form) as Document;
  const button = [...root.querySelectorAll<HTMLButtonElement>('button, input')].find(
    (each) => each.form === form && ['submit', 'image'].includes(each.type),
  );
  // A click, so that the button's own handlers run. A user cannot press one that is disabled.
  if (button?.disabled) throw new Error('The submit button is disabled.');
  if (button) button.click();
  else HTMLFormElement.prototype.requestSubmit.call(form);
}

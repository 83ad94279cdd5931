const PASSWORD = 'input[type="password" i]:not([autocomplete~="new-password" i])';
const PRESSABLE = 'a[href], button, [role="button"], input[type="submit" i]';

/** Whether the element invites the user to sign in: a password field, or a button that says so. */
export function invitesSignIn(element: Element): boolean {
  // A form's controls shadow its properties by name.
  if (element instanceof HTMLFormElement) return false;
  const label = (): string =>
    element instanceof HTMLInputElement ? element.value : element.textContent;
  const invites =
    element.matches(PASSWORD) ||
    (element.matches(PRESSABLE) && /^\s*(?:log|sign)[ -]?[io]n\b/i.test(label()));
  return invites && element.checkVisibility({ visibilityProperty: true });
}

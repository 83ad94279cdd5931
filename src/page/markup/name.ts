import { computeAccessibleName } from 'dom-accessibility-api';

/** What is hidden now, as in a closed dialog, is given the name that it will have. */
export function accessibleName(element: Element): string {
  const hidden = !element.checkVisibility({ visibilityProperty: true });
  return computeAccessibleName(element, { hidden, computedStyleSupportsPseudoElements: true });
}

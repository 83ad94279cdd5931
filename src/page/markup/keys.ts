const keys = new WeakMap<Element, number>();
let lastKey = 0;

/** A number that identifies an element for as long as it lives. */
export function keyOf(element: Element): number {
  if (!keys.has(element)) keys.set(element, ++lastKey);
  return keys.get(element)!;
}

export type Root = Document | ShadowRoot;

/** Every element in tree order, in open shadow roots too. */
export function walk(
  root: Root,
  found = { roots: [] as Root[], elements: [] as Element[] },
): typeof found {
  found.roots.push(root);
  for (const element of root.querySelectorAll('*')) {
    found.elements.push(element);
    if (element.shadowRoot instanceof ShadowRoot) walk(element.shadowRoot, found);
  }
  return found;
}

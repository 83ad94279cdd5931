import { groupBy } from '../../core/base/group-by.ts';

/** Gives selectors for one state of the document: it remembers where siblings stand. */
export function createSelectors(): (element: Element) => string {
  const steps = new Map<Element, string>();

  function stepTo(element: Element): string {
    if (!steps.has(element)) {
      const siblings = Array.from(element.parentNode!.childNodes).filter(
        (n) => n instanceof Element,
      );
      for (const [tag, alike] of groupBy(siblings, ({ localName }) => localName)) {
        alike.forEach((each, index) => {
          steps.set(each, CSS.escape(tag) + (alike.length > 1 ? `:nth-of-type(${index + 1})` : ''));
        });
      }
    }
    return steps.get(element)!;
  }

  function withinRoot(element: Element, root: Document | ShadowRoot): string {
    // A form's `id` property is its control of that name, if it has one.
    const id = element.getAttribute('id');
    if (id && root.getElementById(id) === element) return `#${CSS.escape(id)}`;
    const parent = element === document.body ? null : element.parentElement;
    return parent ? `${withinRoot(parent, root)} > ${stepTo(element)}` : stepTo(element);
  }

  return function selectorOf(element: Element): string {
    const root = element.getRootNode() as Document | ShadowRoot;
    const host = root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ` : '';
    return host + withinRoot(element, root);
  };
}

import { LIMITS } from '../../core/base/limits.ts';
import { clip } from '../../core/base/text.ts';
import { apply } from '../builtins.ts';
import { walk, type Root } from '../dom/walk.ts';

// oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
const { checkVisibility } = Element.prototype;

const CONTROLS = new Set(['input', 'select', 'textarea']);

/** An element or a shadow root, whose own text nodes count as one text. */
export type Holder = Element | ShadowRoot;

export type OnText = (holder: Holder, was: string, is: string) => void;

/** What each element of the document last showed. A node that has gone can no longer be asked. */
export class VisibleText {
  /** The form controls that have been seen, so that no call needs to search the document for them. */
  readonly controls = new Set<Element>();
  readonly #texts = new WeakMap<Holder, string>();
  readonly #onRoot: (root: ShadowRoot) => void;

  constructor(onRoot: (root: ShadowRoot) => void) {
    this.#onRoot = onRoot;
  }

  /** Reads a node again, and with `deep` all that is inside it. */
  update(node: Node, deep: boolean, onText?: OnText): void {
    if (node instanceof Element || node instanceof ShadowRoot) this.#read(node, onText);
    if (!deep || !('querySelectorAll' in node)) return;
    const inside = walk(node as Root);
    if (node instanceof Element && node.shadowRoot) walk(node.shadowRoot, inside);
    for (const element of inside.elements) this.#read(element, onText);
    for (const root of inside.roots) {
      if (!(root instanceof ShadowRoot)) continue;
      this.#onRoot(root);
      this.#read(root, onText);
    }
  }

  #read(holder: Holder, onText: OnText | undefined): void {
    if (CONTROLS.has((holder as Element).localName))
      this.controls[holder.isConnected ? 'add' : 'delete'](holder as Element);
    const [was, is] = [this.#texts.get(holder) ?? '', textOf(holder)];
    if (was === is) return;
    this.#texts.set(holder, is);
    onText?.(holder, was, is);
  }
}

/** Every text that the document shows now. */
export function visibleTexts(): string[] {
  const { elements, roots } = walk(document);
  const holders = [...elements, ...roots.filter((root) => root instanceof ShadowRoot)];
  return holders
    .flatMap((holder) => clip(textOf(holder), LIMITS.pageText) || [])
    .slice(0, LIMITS.pageTexts);
}

export function elementOf(holder: Holder): Element {
  return holder instanceof ShadowRoot ? holder.host : holder;
}

function textOf(holder: Holder): string {
  let text = '';
  for (let node = holder.firstChild; node; node = node.nextSibling) {
    // A comment between two texts, as React leaves one, does not part them.
    if (node.nodeType === Node.TEXT_NODE) text += node.nodeValue!;
    else if (node.nodeType === Node.ELEMENT_NODE) text += ' ';
  }
  text = text.trim();
  const isShown =
    text !== '' && !(holder instanceof HTMLTextAreaElement) && isDrawn(elementOf(holder));
  return isShown ? text.replace(/\s+/g, ' ') : '';
}

function isDrawn(element: Element): boolean {
  if (apply(checkVisibility, element, [{ visibilityProperty: true }])) return true;
  // Such an element has no box of its own, and its text shows all the same.
  const { parentElement, isConnected } = element;
  const isContents = isConnected && getComputedStyle(element).display === 'contents';
  return isContents && parentElement !== null && isDrawn(parentElement);
}

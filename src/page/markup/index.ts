import {
  MOST_ELEMENTS,
  type ElementQuery,
  type ElementsSeen,
  type Markup,
} from '../../core/runs/lint/markup.ts';
import { describe, isOfInterest } from './describe.ts';
import { flash } from '../dom/highlight.ts';
import { keyOf } from './keys.ts';
import { createSelectors } from './selector.ts';
import { invitesSignIn } from './sign-in.ts';
import { walk, type Root } from '../dom/walk.ts';

// This script is injected on demand, apart from the probe. It collects; src/core/runs/lint judges.

let collected: WeakRef<Element>[] = [];
let observer: MutationObserver | undefined;
let change = Promise.resolve();

function actionsOn(elements: Element[]): string[] {
  return [...new Set(elements.flatMap((each) => each.getAttribute('data-agent-action') ?? []))];
}

export function actions(): string[] {
  return actionsOn(walk(document).elements);
}

export function collect(): Markup {
  const { roots, elements: all } = walk(document);
  const found = all.filter(isOfInterest);
  const kept = found.slice(0, MOST_ELEMENTS);
  const selectorOf = createSelectors();
  const elements = kept.map((element) => ({
    key: keyOf(element),
    selector: selectorOf(element),
    ...describe(element),
  }));
  collected = kept.map((element) => new WeakRef(element));
  watch(roots);
  const tags = document.querySelectorAll<HTMLMetaElement>('meta[http-equiv="origin-trial" i]');
  return {
    elements,
    actions: actionsOn(found),
    leftOut: found.length - kept.length,
    trialTokens: Array.from(tags, ({ content }) => content),
    scriptOrigins: [
      ...new Set(Array.from(document.scripts, ({ src }) => URL.parse(src)?.origin ?? '')),
    ],
    offersSignIn: all.some(invitesSignIn),
  };
}

export function query(queries: ElementQuery[]): (ElementsSeen | null)[] {
  return queries.map(({ selector, attribute = '' }) => {
    try {
      const found = document.querySelectorAll(selector);
      const [first] = found;
      return {
        count: found.length,
        text: first?.textContent.trim() ?? null,
        attribute: first?.getAttribute(attribute) ?? null,
      };
    } catch {
      return null;
    }
  });
}

/** The observer ends at the first change, so a page that nobody audits any more pays nothing. */
function watch(roots: Root[]): void {
  if (!observer) {
    change = new Promise((resolve) => {
      observer = new MutationObserver((_, self) => {
        self.disconnect();
        observer = undefined;
        resolve();
      });
    });
  }
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of roots) observer!.observe(root, everything);
}

/** Resolves once the document differs from the last `collect`. */
export function changed(): Promise<void> {
  return change;
}

/** False if the element has gone, or is not drawn. */
export function highlight(key: number): boolean {
  const element = collected.map((ref) => ref.deref()).find((each) => each && keyOf(each) === key);
  return element !== undefined && flash([element]);
}

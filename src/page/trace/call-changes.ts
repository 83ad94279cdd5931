import { LIMITS } from '../../core/base/limits.ts';
import type { PageChange } from '../../core/tools/trace.ts';
import { clip } from '../../core/base/text.ts';
import { elementOf, type Holder } from './visible-text.ts';

/** A time of day, a countdown, or a small number before a unit of time. */
const TIME =
  /\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?|\b1\d{9,12}\b|\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds?)\b/g;
const MOST_CONTROLS = 2000;

interface TextChange {
  was: string;
  is: string;
  /** It is certain that the call made it. */
  sure: boolean;
  /** Where the text was, for one that has gone. */
  near: Element;
}

/** What one call has changed in its document, without what it changed back. */
export class CallChanges {
  /** Something changed that may have been this call's work, and is not listed. */
  isInDoubt = false;

  readonly #texts = new Map<Holder, TextChange>();
  readonly #attributes = new Map<Element, Map<string, string | null>>();
  /** The elements that each node has gained and lost. */
  readonly #children = new Map<Node, { gained: Set<Node>; lost: Set<Node> }>();
  readonly #controls: Map<Element, string>;

  constructor(controls: Element[]) {
    this.isInDoubt = controls.length > MOST_CONTROLS;
    this.#controls = new Map(controls.slice(0, MOST_CONTROLS).map((each) => [each, stateOf(each)]));
  }

  addText(holder: Holder, change: TextChange): void {
    const { was = change.was, sure = false } = this.#texts.get(holder) ?? {};
    this.#texts.set(holder, { ...change, was, sure: sure || change.sure });
  }

  /** The page has changed this text by itself, so an earlier change of doubtful cause was its own too. */
  disown(holder: Holder): void {
    if (this.#texts.get(holder)?.sure === false) this.#texts.delete(holder);
  }

  addMarkup({ target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    if (attributeName !== null) {
      const known = this.#attributes.get(target as Element) ?? new Map<string, string | null>();
      if (!known.has(attributeName)) known.set(attributeName, oldValue);
      this.#attributes.set(target as Element, known);
    }
    const { gained = new Set<Node>(), lost = new Set<Node>() } = this.#children.get(target) ?? {};
    for (const node of removedNodes)
      if (node instanceof Element && !gained.delete(node)) lost.add(node);
    for (const node of addedNodes) if (node instanceof Element) gained.add(node);
    this.#children.set(target, { gained, lost });
  }

  /** Gives empty lists only if nothing at all has changed. A list that is drawn anew shows its new rows. */
  summary(): { page?: PageChange; places: Element[]; isFull: boolean } {
    const changes = [...this.#texts].filter(([, change]) => !isClock(change));
    const balance = new Map<string, number>();
    for (const [, { was, is }] of changes) {
      balance.set(was, (balance.get(was) ?? 0) - 1);
      balance.set(is, (balance.get(is) ?? 0) + 1);
    }
    balance.delete('');
    const [added, removed] = [1, -1].map((sign) =>
      [...balance].filter(([, amount]) => Math.sign(amount) === sign).map(([text]) => text),
    ) as [string[], string[]];
    const places = changes.flatMap(([holder, { was, is, near }]) => {
      if ((balance.get(is) ?? 0) > 0) return elementOf(holder);
      return (balance.get(was) ?? 0) < 0 ? near : [];
    });
    const [keptAdded, keptRemoved] = [added, removed].map((texts) =>
      texts.slice(0, LIMITS.traceParts).map((text) => clip(text, LIMITS.traceText)),
    ) as [string[], string[]];
    const isKnown =
      added.length + removed.length > 0 ||
      !this.#hasOtherChange(changes.some(([, { was, is }]) => was && is));
    return {
      page: isKnown ? { added: keptAdded, removed: keptRemoved } : undefined,
      places: [...new Set(places)].slice(0, LIMITS.traceParts),
      isFull: Math.max(added.length, removed.length) > LIMITS.traceParts,
    };
  }

  #hasOtherChange(haveTextsSwapped: boolean): boolean {
    const differs = ([element, before]: [Element, Map<string, string | null>]): boolean =>
      [...before].some(([name, was]) => hasChanged(element, name, was));
    return (
      this.isInDoubt ||
      haveTextsSwapped ||
      [...this.#children.values()].some(({ gained, lost }) => !isRedrawn([...gained], [...lost])) ||
      [...this.#attributes].some(differs) ||
      [...this.#controls].some(([control, state]) => stateOf(control) !== state)
    );
  }
}

/** Whether elements were replaced by equal ones. One that was moved may now stand elsewhere. */
function isRedrawn(gained: Node[], lost: Node[]): boolean {
  return (
    gained.length === lost.length &&
    gained.every((node, at) => node !== lost[at] && node.isEqualNode(lost[at]!))
  );
}

function hasChanged(element: Element, name: string, was: string | null): boolean {
  const is = element.getAttribute(name);
  // Adding a class and removing it again leaves an empty attribute.
  return name === 'class' || name === 'style' ? (is ?? '') !== (was ?? '') : is !== was;
}

function isClock({ was, is, sure }: TextChange): boolean {
  return was === is || (!sure && was.replace(TIME, '') === is.replace(TIME, ''));
}

function stateOf(control: Element): string {
  const { value, checked } = control as HTMLInputElement;
  return `${checked} ${value}`;
}

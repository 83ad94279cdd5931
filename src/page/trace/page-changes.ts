import { now, quietly } from '../builtins.ts';
import { flash } from '../dom/highlight.ts';
import { CallChanges } from './call-changes.ts';
import { USER, type Owner, type TracedCall } from './traced-call.ts';
import type { Tracer } from './tracer.ts';
import { elementOf, VisibleText } from './visible-text.ts';

const { MutationObserver, WeakRef } = window;

const EVERYTHING = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
/** Past this many changes between calls, the whole document is read again at the next call. */
const MOST_STALE = 2000;
/** A framework draws a change at most this long after the code that made it. */
const RENDER_MS = 100;
const KEPT_CALLS = 20;

/**
 * Finds the text that each call makes appear and disappear. The whole document is read only at the
 * first call. After that only what changes is read, so a large page costs a call no more.
 */
export class PageChanges {
  readonly #tracer: Tracer;
  readonly #observer = new MutationObserver((records) => quietly(() => this.#take(records)));
  readonly #text = new VisibleText((root) => this.#observer.observe(root, EVERYTHING));
  readonly #changes = new WeakMap<TracedCall, CallChanges>();
  readonly #places = new Map<string, WeakRef<Element>[]>();
  /** The nodes that changed between calls, and whether all inside them may have. Absent: any may have. */
  #stale?: Map<Node, boolean>;
  #takenAt = -Infinity;

  constructor(tracer: Tracer) {
    this.#tracer = tracer;
  }

  /** The document's form controls. They are known without a search only while it is watched. */
  get controls(): Element[] {
    this.#take(this.#observer.takeRecords());
    const isKnown = this.#stale?.size === 0;
    return [
      ...new Set([...this.#text.controls, ...(isKnown ? [] : document.querySelectorAll('input'))]),
    ];
  }

  /** Call it just before the call starts. */
  follow(call: TracedCall): void {
    this.#take(this.#observer.takeRecords());
    if (!this.#stale) this.#observer.observe(document, EVERYTHING);
    for (const [node, deep] of this.#stale ?? [[document, true] as const])
      this.#text.update(node, deep);
    this.#stale = new Map();
    const changes = new CallChanges(this.controls);
    this.#changes.set(call, changes);
    call.checks.set(this, () => {
      const { page, places, isFull } = changes.summary();
      if (isFull) call.add({ kind: 'full' }, 'page', 'page is full');
      call.setPage(page);
      this.#places.set(
        call.settings.id,
        places.map((place) => new WeakRef(place)),
      );
      if (this.#places.size > KEPT_CALLS) this.#places.delete(this.#places.keys().next().value!);
    });
  }

  /** With nobody to tell, the page is not watched. */
  stop(): void {
    this.#observer.disconnect();
    this.#text.controls.clear();
    this.#stale = undefined;
  }

  highlight(callId: string): boolean {
    return flash((this.#places.get(callId) ?? []).flatMap((place) => place.deref() ?? []));
  }

  #take(records: MutationRecord[]): void {
    if (records.length === 0) return;
    const followed = [...this.#tracer.open].filter((call) => this.#changes.has(call));
    if (followed.length === 0) return this.#noteStale(records);
    const { owner, isGuess } = this.#cause();
    this.#takenAt = now();
    const isOwner = (call: TracedCall): boolean => owner.calls.includes(call) && !call.isPolling;
    const [own, others] = [true, false].map((wanted) =>
      followed.filter((call) => isOwner(call) === wanted).map((call) => this.#changes.get(call)!),
    ) as [CallChanges[], CallChanges[]];
    for (const changes of own) for (const record of records) changes.addMarkup(record);

    for (const [node, { deep, target }] of nodesIn(records)) {
      this.#text.update(node, deep, (holder, was, is) => {
        const near = target === document ? document.body : elementOf(target as Element);
        for (const changes of own) changes.addText(holder, { was, is, near, sure: owner.sure });
        for (const changes of others) {
          changes.disown(holder);
          changes.isInDoubt ||= isGuess && was.replace(/\d/g, '') !== is.replace(/\d/g, '');
        }
      });
    }
  }

  /** React and its like draw in a task of their own, which follows from the code that ran last. */
  #cause(): { owner: Owner; isGuess: boolean } {
    const owner = this.#tracer.current();
    const undrawn = this.#tracer.lastRuns.filter(
      ({ at }) => at > this.#takenAt && now() - at < RENDER_MS,
    );
    if (owner.sure || undrawn.length === 0) return { owner, isGuess: false };
    const calls = undrawn.flatMap((run) => run.owner.calls);
    if (calls.length === 0)
      return { owner: undrawn[0]!.owner, isGuess: undrawn[0]!.owner !== USER };
    return { owner: { calls, sure: false }, isGuess: false };
  }

  #noteStale(records: MutationRecord[]): void {
    const stale = this.#stale;
    if (!stale || stale.size + records.length > MOST_STALE) return this.stop();
    for (const [node, { deep }] of nodesIn(records))
      stale.set(node, deep || stale.get(node) === true);
  }
}

/** The nodes whose text may have changed, each with the node in which that happened. */
function nodesIn(records: MutationRecord[]): Map<Node, { deep: boolean; target: Node }> {
  const nodes = new Map<Node, { deep: boolean; target: Node }>();
  for (const record of records) {
    const target = record.type === 'characterData' ? record.target.parentNode : record.target;
    if (!target) continue;
    // An attribute can hide or show all that is inside its element.
    const deep = record.type === 'attributes' || nodes.get(target)?.deep === true;
    nodes.set(target, { deep, target: nodes.get(target)?.target ?? target });
    for (const node of [...record.removedNodes, ...record.addedNodes]) {
      if (node instanceof Element) nodes.set(node, { deep: true, target });
    }
  }
  // Reading an element and then each of the changed ones inside it would take quadratic time.
  const isCovered = (node: Node): boolean => {
    for (let outer = node.parentNode; outer; outer = outer.parentNode) {
      if (nodes.get(outer)?.deep) return true;
    }
    return false;
  };
  return new Map([...nodes].filter(([node]) => !isCovered(node)));
}

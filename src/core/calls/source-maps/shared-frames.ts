import { placeText } from '../../tools/source-place.ts';
import type { Located, Script } from './script.ts';

/** The name in a call, as `post` is in `await api.post<Order>(`. */
const CALLEE =
  /(?<![\w$])(?!(?:async|await|function|if|return)\b)([\w$]{2,64})\s*(?:<[^(]{0,80})?\(/g;
/** A wrapper calls a handler by one of these, and that handler is one tool's own. */
const HANDLER = /^(?:execute|handler|callback|run|fn|cb|call|apply|current)$/;
const MOST_PLACES = 5000;

/** Tells the functions that many tools go through, such as `api()`, from a tool's own code. */
export class SharedFrames {
  /** The one tool that each place has been seen for, or `undefined` if there were several. */
  readonly #seenFor = new Map<string, string | undefined>();

  /** Takes the app's own frames, the innermost first. Gives the first that is particular to the tool. */
  firstParticular(frames: readonly Located[], scripts: readonly Script[], tool: string): number {
    const isShared = frames.map(
      (frame, at) => this.#isShared(frame, tool) || hasOtherCallers(frames[at + 1], scripts),
    );
    // What only a shared function calls is shared too, unless a wrapper was given it to call.
    for (let at = frames.length - 2; at >= 0; at--)
      isShared[at] ||= isShared[at + 1]! && calleeOf(frames[at + 1]) !== undefined;
    // A helper's own helpers are in its file, and may each have one caller.
    const isInHelper = (frame: Located): boolean =>
      frame.file !== frames.at(-1)!.file &&
      frames.some(({ file }, at) => isShared[at] && file === frame.file);
    return Math.max(
      0,
      frames.findIndex((frame, at) => !isShared[at] && !isInHelper(frame)),
    );
  }

  #isShared(frame: Located, tool: string): boolean {
    const place = placeText(frame);
    if (this.#seenFor.size > MOST_PLACES) this.#seenFor.clear();
    const isOwn = !this.#seenFor.has(place) || this.#seenFor.get(place) === tool;
    this.#seenFor.set(place, isOwn ? tool : undefined);
    return !isOwn;
  }
}

/** A map may point at a call's line, at its `await` or at its bracket. */
function calleeOf(caller: Located | undefined): string | undefined {
  const { column = 0, lineText = '' } = caller ?? {};
  const calls = [...lineText.matchAll(CALLEE)];
  const name = (calls.find(({ 0: call, index }) => index + call.length >= column - 1) ??
    calls.at(-1))?.[1];
  return name && !HANDLER.test(name) ? name : undefined;
}

/** Whether the function that this frame calls is also called from another place. */
function hasOtherCallers(caller: Located | undefined, scripts: readonly Script[]): boolean {
  const name = calleeOf(caller);
  if (!name) return false;
  const calls = new RegExp(
    `(?<![\\w$]|function |async )${name.replaceAll('$', '\\$')}\\s*(?:<[^(]{0,80})?\\((?![^()]*\\)\\s*(?::[^{};()]*)?\\{)`,
    'g',
  );
  const sources = new Map(
    scripts.flatMap((script) => script.ownSources()).map(({ source, text }) => [source, text]),
  );
  return [...sources.values()].reduce((sum, text) => sum + (text.match(calls)?.length ?? 0), 0) > 1;
}

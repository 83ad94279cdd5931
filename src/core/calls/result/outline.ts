import { tryParseJson } from '../../base/json/try-parse.ts';

/** A stretch of the text, from `start` up to but without `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Member {
  /** In an object: the name, quotes included. */
  name?: Span;
  value: Span;
}

/** Longer text is only checked for balanced brackets and quotes, which is several times faster. */
const FULL_CHECK_LENGTH = 1024 * 1024;

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
// `[` and `{` differ in one bit, as do `]` and `}`.
const opensBracket = (code: number): boolean => (code | 0x20) === 0x7b;
const closesBracket = (code: number): boolean => (code | 0x20) === 0x7d;

/**
 * Finds the parts of JSON text without making values of them. So digits, the order of names and
 * repeated names stay as they came, depth costs no stack, and only what is looked at costs memory.
 */
export class Outline {
  readonly text: string;
  readonly root: Span;
  /** Where each array or object opens, in order, and where it closes. */
  readonly #opens: number[] = [];
  readonly #closes: number[] = [];
  readonly #separators = new Map<number, number[]>();

  private constructor(text: string) {
    this.text = text;
    this.root = this.#trimmed(0, text.length);
  }

  /** `undefined` unless the text is a JSON array or object. */
  static of(text: string): Outline | undefined {
    const outline = new Outline(text);
    if (!outline.isContainer(outline.root)) return undefined;
    if (text.length <= FULL_CHECK_LENGTH && tryParseJson(text) === undefined) return undefined;
    return outline.#pairBrackets() ? outline : undefined;
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  isContainer({ start }: Span): boolean {
    return opensBracket(this.text.charCodeAt(start));
  }

  size(container: Span): number {
    const bounds = this.#separatorsOf(container);
    const first = this.#trimmed(bounds[0]! + 1, bounds[1]!);
    return bounds.length === 2 && first.start === first.end ? 0 : bounds.length - 1;
  }

  member(container: Span, index: number): Member {
    const bounds = this.#separatorsOf(container);
    const { start, end } = this.#trimmed(bounds[index]! + 1, bounds[index + 1]!);
    if (this.text[container.start] !== '{' || this.text[start] !== '"') {
      return { value: { start, end } };
    }
    const name = { start, end: closingQuote(this.text, start) + 1 };
    const colon = this.#trimmed(name.end, end).start;
    return { name, value: this.#trimmed(Math.min(colon + 1, end), end) };
  }

  /** Where a member begins, counting the bracket or comma before it. */
  offsetOf(container: Span, index: number): number {
    return this.#separatorsOf(container)[index]!;
  }

  #pairBrackets(): boolean {
    const { text } = this;
    const unclosed: number[] = [];
    for (let at = this.root.start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) at = closingQuote(text, at);
      else if (opensBracket(code)) {
        unclosed.push(this.#opens.push(at) - 1);
        this.#closes.push(0);
      } else if (closesBracket(code)) {
        const pair = unclosed.pop()!;
        if (text.charCodeAt(this.#opens[pair]!) + 2 !== code) return false;
        this.#closes[pair] = at;
        if (unclosed.length === 0) return at + 1 === this.root.end;
      }
    }
    return false;
  }

  /** The container's two brackets, and its own commas between them. */
  #separatorsOf({ start }: Span): number[] {
    const known = this.#separators.get(start);
    if (known) return known;
    const found = [start];
    const close = this.#closeOf(start);
    for (let at = start + 1; at < close; at++) {
      const code = this.text.charCodeAt(at);
      if (code === COMMA) found.push(at);
      else if (code === QUOTE) at = closingQuote(this.text, at);
      else if (opensBracket(code)) at = this.#closeOf(at);
    }
    found.push(close);
    this.#separators.set(start, found);
    return found;
  }

  #closeOf(open: number): number {
    let [low, high] = [0, this.#opens.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#opens[middle]! < open) low = middle + 1;
      else high = middle;
    }
    return this.#closes[low]!;
  }

  #trimmed(start: number, end: number): Span {
    while (start < end && this.text.charCodeAt(start) <= 0x20) start++;
    while (end > start && this.text.charCodeAt(end - 1) <= 0x20) end--;
    return { start, end };
  }
}

/** The end of the text, if the string is never closed. */
function closingQuote(text: string, open: number): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** The escapes of URLs, JSON and HTML. A URL spells one character as up to four UTF-8 bytes. */
const ESCAPE =
  /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|\\u[\da-f]{4}|\\["'\\/bfnrt]|&#x[\da-f]{1,5};|&#\d{1,6};|&(?:amp|lt|gt|quot|apos);/gi;

const NAMED: Record<string, string> = {
  '\\b': '\b',
  '\\f': '\f',
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
};

/** Enough for a URL inside JSON inside JSON, with one layer to spare. */
const MAX_LAYERS = 4;

/** A text with some layers of escapes removed. */
export interface Reading {
  text: string;
  /** Where a position of this reading is in the original text. */
  toOriginal: (position: number) => number;
}

/** The text itself, and then the text after each round of unescaping that changes it. */
export function* readingsOf(text: string): Generator<Reading> {
  let reading: Reading | undefined = { text, toOriginal: (position) => position };
  for (let layer = 0; reading; layer++) {
    yield reading;
    reading = layer < MAX_LAYERS ? unescaped(reading) : undefined;
  }
}

function unescaped(outer: Reading): Reading | undefined {
  // After each escape: the position in the new text, and how much shorter that text is by then.
  const ends: number[] = [];
  const savings: number[] = [];
  let saved = 0;
  const text = outer.text.replace(ESCAPE, (escape, at: number) => {
    const char = characterOf(escape);
    saved += escape.length - char.length;
    ends.push(at + escape.length - saved);
    savings.push(saved);
    return char;
  });
  if (saved === 0) return undefined;
  return {
    text,
    toOriginal: (position) =>
      outer.toOriginal(position + (savings[countUpTo(ends, position) - 1] ?? 0)),
  };
}

function characterOf(escape: string): string {
  if (escape.startsWith('\\u')) return String.fromCharCode(parseInt(escape.slice(2), 16));
  if (escape.startsWith('&#')) return String.fromCodePoint(Number(`0${escape.slice(2, -1)}`));
  if (escape.startsWith('%')) return decodePercents(escape);
  return NAMED[escape] ?? (/^\\\W/.test(escape) ? escape.slice(1) : escape);
}

/** Text that is not valid percent-encoding stays as it is. */
export function decodePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function countUpTo(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

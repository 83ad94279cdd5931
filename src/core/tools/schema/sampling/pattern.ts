import RandExp from 'randexp';
import { matchesPattern } from '../pattern.ts';

const ATTEMPTS = 60;
const WIDEST_DRAW = 100;
const MOST_DRAWN = 100_000;

/** The generator knows no Unicode properties, so the common ones get plain stand-ins. */
function withoutProperties(pattern: string): string {
  const plain = (name: string): string => {
    if (name.startsWith('N')) return '0-9';
    return name.startsWith('Lu') || name.startsWith('Upper') ? 'A-Z' : 'a-z';
  };
  return pattern.replace(/\\p\{([^{}]*)\}|\\.|\[(?:\\.|[^\]\\])*\]/g, (piece, name?: string) =>
    name === undefined
      ? piece.replace(/\\p\{([^{}]*)\}/g, (_, inSet: string) => plain(inSet))
      : `[${plain(name)}]`,
  );
}

/** Strings that probably match, from short to long, and the same ones every time. */
export function* stringsLike(pattern: string, minLength = 0): Generator<string> {
  let seed = 1;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    let drawn = 0;
    try {
      const generator = new RandExp(withoutProperties(pattern));
      generator.max = 4 + Math.floor(attempt / 3) + (attempt % 2) * 2 * minLength;
      // Letters and digits read best; later attempts may use any character.
      if (attempt < 6) generator.defaultRange.subtract(32, 47).subtract(58, 64).subtract(91, 96);
      if (attempt < 6) generator.defaultRange.subtract(123, 126);
      else if (attempt % 5 === 0) generator.defaultRange.add(0, 0xd7ff);
      generator.randInt = (from, to) => {
        seed = (seed * 48271) % 0x7fffffff;
        // A draw is an index or a number of repeats, so their sum bounds the string's length.
        const draw = from + (seed % (Math.min(to - from, WIDEST_DRAW + minLength) + 1));
        drawn += 1 + draw;
        if (drawn > MOST_DRAWN) throw new RangeError('The string is too long');
        return draw;
      };
      const text = generator.gen();
      if (text !== '' || attempt > 10) yield text;
    } catch (error) {
      if (!(error instanceof RangeError)) return;
    }
  }
}

/** A string that matches, if one can be found. It runs the pattern, which may never finish. */
export function stringMatching(pattern: string): string | undefined {
  for (const text of stringsLike(pattern)) if (matchesPattern(pattern, text)) return text;
  return undefined;
}

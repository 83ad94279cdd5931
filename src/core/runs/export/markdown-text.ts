import { plainLine } from '../../base/plain.ts';
import { clip } from '../../base/text.ts';

const LONGEST = 2000;

/** Outside text as one line of Markdown, in which it can make no markup, link, mention or emoji. */
export function escaped(text: string): string {
  return (
    plainLine(clip(text, LONGEST))
      // An underscore within a word is no emphasis, so most names stay as they are.
      .replace(
        /[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^\s*[#+=-]|(?<=^\s*\d+)[.)](?=\s)/gu,
        (found) => found.replace(/\S/, '\\$&'),
      )
      .replace(/[&<>]/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[char]!)
      // GitHub makes links after it has read the escapes, so a space without width breaks those.
      .replace(/@|#(?=\d)|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)/gi, '$&&#8203;')
  );
}

/** Outside text as a code span, which nothing in it can end. */
export function code(text: string, longest = LONGEST): string {
  const line = plainLine(clip(text, longest)) || ' ';
  const runs = line.match(/`+/g) ?? [];
  const fence = '`'.repeat(1 + runs.reduce((most, { length }) => Math.max(most, length), 0));
  return runs.length > 0 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

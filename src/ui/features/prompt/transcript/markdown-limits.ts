const MAX_CHARS = 20_000;
const MAX_MARKS = 2000;
const MAX_COLUMNS = 20;
const MARK = /[*_~[\]>|\r\n]|[-+.)][ \t]/g;
const NESTED_20_DEEP = /^(?:[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t])){20}/m;

/** A page can influence a model's text, and parsing time is quadratic in its Markdown markers. */
export function isQuickToParse(text: string): boolean {
  return (
    text.length <= MAX_CHARS &&
    (text.match(MARK)?.length ?? 0) <= MAX_MARKS &&
    !NESTED_20_DEEP.test(text) &&
    text.split('\n').every((line) => line.split('|').length <= MAX_COLUMNS + 2)
  );
}

const MAX_CHARS = 20_000;
const MAX_MARKS = 2000;
const MAX_COLUMNS = 20;
const MARK = /[*_~[\]>|\r\n]|[-+.)][ \t]/g;
const NESTED_20_DEEP = /^(?:[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t])){20}/m;

/** A page can steer a model's words, and parsing them takes time quadratic in their marks. */
export function isQuickToParse(text: string): boolean {
  return (
    text.length <= MAX_CHARS &&
    (text.match(MARK)?.length ?? 0) <= MAX_MARKS &&
    !NESTED_20_DEEP.test(text) &&
    text.split('\n').every((line) => line.split('|').length <= MAX_COLUMNS + 2)
  );
}

import { tryParseJson } from '../base/json/try-parse.ts';

/** Where a string or a number stands in JSON text. */
export interface Place {
  /** The names of the fields that lead to it, the outermost first. */
  names: readonly string[];
  /** The last of those. */
  key: string;
  /** It is an item of a list, and `key` names that list. */
  isItem: boolean;
  isNumber: boolean;
}

/** Gives a replacement for a string or a number, or `undefined` to keep it. A number comes as text. */
export type Replace = (value: string, at: Place) => string | undefined;

/** Replaces values in JSON text, which may be cut short, with strings. Keys, spacing and all other digits stay. */
export function replaceJsonValues(json: string, replace: Replace): string {
  const token = /["{}[\]]|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  const parts: string[] = [];
  const names: string[] = [];
  const open: string[] = [];
  let copied = 0;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [start] = match;
    if ('{}[]'.includes(start)) {
      if (start === '{') names.push('');
      else if (start === '}') names.pop();
      if ('{['.includes(start)) open.push(start);
      else open.pop();
      continue;
    }
    const isNumber = start !== '"';
    if (!isNumber) token.lastIndex = endOfString(json, match.index);
    const literal = json.slice(match.index, token.lastIndex);
    const value = isNumber ? literal : ((tryParseJson(literal) ?? literal.slice(1)) as string);
    colon.lastIndex = token.lastIndex;
    if (colon.test(json)) {
      names[Math.max(names.length - 1, 0)] = value;
      continue;
    }
    const isItem = open.at(-1) === '[';
    const replacement = replace(value, { names, key: names.at(-1) ?? '', isItem, isNumber });
    if (replacement === undefined) continue;
    parts.push(json.slice(copied, match.index), JSON.stringify(replacement));
    copied = token.lastIndex;
  }
  return parts.join('') + json.slice(copied);
}

/** Whether a text is a JSON object, array or string. */
export function isJsonText(text: string): boolean {
  return /^\s*["[{]/.test(text) && tryParseJson(text) !== undefined;
}

/** JSON that is nested in more strings than this is taken for plain text. */
export const MAX_JSON_LAYERS = 4;

/** Visits the strings and numbers of JSON text, and those of any JSON inside its strings. */
export function visitJsonValues(
  json: string,
  visit: (value: string, at: Place) => void,
  outer: readonly string[] = [],
  layer = 0,
): void {
  replaceJsonValues(json, (value, at) => {
    const names = outer.length > 0 ? [...outer, ...at.names] : at.names;
    if (layer < MAX_JSON_LAYERS && isJsonText(value))
      visitJsonValues(value, visit, names, layer + 1);
    else visit(value, { ...at, names, key: names.at(-1) ?? '' });
    return undefined;
  });
}

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return Math.min(at + 1, json.length);
}

/** Gives a replacement for a string or a number, or `undefined` to keep it. A number comes as text. */
export type Replace = (value: string, at: { key: string; isNumber: boolean }) => string | undefined;

/** Replaces values in valid JSON text with strings. Keys, spacing and all other digits stay. */
export function replaceJsonValues(json: string, replace: Replace): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  const parts: string[] = [];
  let copied = 0;
  let key = '';
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const isNumber = match[0] !== '"';
    if (!isNumber) token.lastIndex = endOfString(json, match.index);
    const literal = json.slice(match.index, token.lastIndex);
    const value = isNumber ? literal : (JSON.parse(literal) as string);
    colon.lastIndex = token.lastIndex;
    if (colon.test(json)) {
      key = value;
      continue;
    }
    const replacement = replace(value, { key, isNumber });
    if (replacement === undefined) continue;
    parts.push(json.slice(copied, match.index), JSON.stringify(replacement));
    copied = token.lastIndex;
  }
  return parts.join('') + json.slice(copied);
}

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at + 1;
}

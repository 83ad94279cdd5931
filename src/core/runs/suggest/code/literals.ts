import { isJsonObject, type Json } from '../../../base/json/value.ts';

const WIDEST = 72;

/** Any text as a string literal, which also stays one inside a `<script>`. */
export function quoted(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (found) => (found === '\\"' ? '"' : found === "'" ? "\\'" : found))
    .replace(
      /<(?=[/!s])|[\p{Cc}\p{Cf}\u2028\u2029]/giu,
      (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`,
    );
  return `'${escaped}'`;
}

/** Any text as a comment of one line. */
export function comment(text: string): string {
  return `// ${text.replace(/[\p{Cc}\p{Cf}\u2028\u2029<]+/gu, ' ')}`;
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** What reads a member, such as `?.id`. */
export function member(key: string | number): string {
  return typeof key === 'number'
    ? `?.[${key}]`
    : IDENTIFIER.test(key)
      ? `?.${key}`
      : `?.[${quoted(key)}]`;
}

export function indented(code: string): string {
  return code.replace(/^(?=.)/gm, '  ');
}

/** On one line where that is short. */
export function enclosed(open: '{' | '[', entries: readonly string[]): string {
  const close = open === '{' ? '}' : ']';
  const line = entries.join(', ');
  if (line.length <= WIDEST && !line.includes('\n'))
    return open === '{' && line ? `{ ${line} }` : open + line + close;
  return `${open}\n${indented(entries.map((entry) => `${entry},`).join('\n'))}\n${close}`;
}

/** An object of these names and expressions. One with no expression is left out. */
export function objectOf(
  entries: readonly (readonly [string, string | undefined | false])[],
): string {
  // In a literal, a plain `__proto__` would set the prototype.
  const keyOf = (name: string): string =>
    name === '__proto__' ? `[${quoted(name)}]` : IDENTIFIER.test(name) ? name : quoted(name);
  return enclosed(
    '{',
    entries.flatMap(([name, code]) =>
      code ? (code === name ? name : `${keyOf(name)}: ${code}`) : [],
    ),
  );
}

export function literal(value: Json): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return enclosed('[', value.map(literal));
  return isJsonObject(value)
    ? objectOf(Object.entries(value).map(([name, each]) => [name, literal(each)]))
    : String(value);
}

/** The lines that there are, as one text. */
export function lines(...all: (string | false | undefined)[]): string {
  return all.filter((line) => typeof line === 'string').join('\n');
}

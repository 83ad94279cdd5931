/** `*` stands for any text. */
export function matchesGlob(glob: string, text: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let end = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const start = end < 0 ? -1 : text.indexOf(part, end);
    end = start < 0 ? -1 : start + part.length;
  }
  return end >= 0 && text.slice(end).endsWith(last);
}

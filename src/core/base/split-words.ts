/**
 * The words of a name or an address, in lower case. A word is a match of `word`, which must be
 * global, and it also ends where camel case starts the next one.
 */
export function splitWords(text: string, word = /[a-z]+/gi): string[] {
  const words = text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').match(word) ?? [];
  return words.map((each) => each.toLowerCase());
}

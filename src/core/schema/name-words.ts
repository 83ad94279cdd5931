const LONGEST_NAME = 200;

export const ID_WORDS = [
  'id',
  'uuid',
  'sku',
  'slug',
  'code',
  'ref',
  'key',
  'handle',
  'number',
  'name',
];

/** Whether a parameter's name says that it identifies something, so that a made-up value will fail. */
export function isIdName(parameter: string): boolean {
  const last = wordsOf(parameter).at(-1) ?? '';
  return last !== 'name' && ID_WORDS.includes(last) && parameter !== 'idempotencyKey';
}

/** The words of a name, in lower case and in the singular. */
export function wordsOf(name: string): string[] {
  const words = name.slice(0, LONGEST_NAME).match(/[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return words.map((word) =>
    word
      .toLowerCase()
      .replace(/ies$/, 'y')
      .replace(/(?<=..)(?<![su])s$/, ''),
  );
}

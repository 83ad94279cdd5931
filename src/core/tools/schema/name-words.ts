import { splitWords } from '../../base/split-words.ts';

const LONGEST_NAME = 200;
/** The place between `HTTP` and `Server`. The plural in `IDs` starts no word. */
const AFTER_ACRONYM = /(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g;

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
  const words = splitWords(name.slice(0, LONGEST_NAME).replace(AFTER_ACRONYM, ' '));
  return words.map((word) => word.replace(/ies$/, 'y').replace(/(?<=..)(?<![su])s$/, ''));
}

import { tryParseJson } from '../../base/json/try-parse.ts';
import type { Json } from '../../base/json/value.ts';
import { splitWords } from '../../base/split-words.ts';
import type { Control, Exchange } from '../../tools/recording.ts';
import { isIdName } from './parameters.ts';
import { fieldsOf, leavesOf, segmentsOf, type Leaf } from './request.ts';

/** A number or a word this short may be in two places by chance. */
export const UNMISTAKABLE = 8;

export function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');
}

function shareWord(one: string, other: string): boolean {
  const wordsIn = (text: string): string[] =>
    splitWords(text)
      .map(singular)
      .filter((word) => !/^(?:id|api|is|data)$/.test(word));
  const words = new Set(wordsIn(one));
  return wordsIn(other).some((word) => words.has(word));
}

export function isNamesake({ name, label }: Control, key: string): boolean {
  return name === key || shareWord(key, `${name} ${label}`);
}

/** The control whose value a request sends under a key. */
export function controlFor(
  key: string,
  sent: Json,
  { controls = [] }: Exchange,
): Control | undefined {
  const alike = controls.filter(
    (control) => control.type !== 'hidden' && holds(control, sent, control.name === key),
  );
  const isTelling = [sent]
    .flat()
    .some((each) => typeof each !== 'boolean' && String((each as string | null) ?? '').length > 2);
  const touched = alike.filter(({ isTouched }) => isTouched);
  // An id of 1 is not the quantity of 1 that was typed beside it.
  const isOnlyOne = !isIdName(key) && touched.length === 1 && sent !== '' && sent !== null;
  return (
    alike.find(({ name }) => name === key) ??
    alike.find((control) => isNamesake(control, key)) ??
    (isTelling || isOnlyOne || touched[0]?.choices ? touched[0] : undefined)
  );
}

function holds({ value, onValue }: Control, sent: Json, isNamed: boolean): boolean {
  if (typeof value === 'boolean') return sent === value || (isNamed && sent === onValue);
  if (Array.isArray(value)) {
    if (Array.isArray(sent))
      return JSON.stringify(sent.map(String).sort()) === JSON.stringify(value.toSorted());
    return isNamed && value.includes(sent as string);
  }
  const digits = withoutFormatting(value);
  if (typeof sent === 'number') return digits !== '' && Number(digits) === sent;
  if (digits !== '' && digits === sent) return true;
  const same = (text: string): string => text.replaceAll('\r\n', '\n').trim();
  return (typeof sent === 'string' || sent === null) && same(sent ?? '') === same(value);
}

/** A field may show 1250.5 as `$1,250.5`, and a phone number with brackets. Other text gives ''. */
function withoutFormatting(shown: string): string {
  const digits = shown.replace(/[\p{Sc}\s()%]|,(?=\d{3}\b)|(?<=\d)-/gu, '');
  return /^[+-]?[\d.]+(?:e[+-]?\d+)?$/i.test(digits) ? digits : '';
}

/** The earlier answer from which a value was taken, where no choice of the user's was in between. */
export function answerFor(
  key: string,
  value: string,
  earlier: readonly Exchange[],
  task: readonly Exchange[],
): { source: Exchange; path: Leaf['path'] } | undefined {
  for (const source of earlier.toReversed()) {
    const isStep = task.includes(source);
    const wasGiven =
      segmentsOf(source.url).includes(value) || fieldsOf(source).some(([, each]) => each === value);
    if (wasGiven || (!isStep && source.method !== 'GET')) continue;
    const leaves = leavesOf(tryParseJson(source.answer?.body ?? ''));
    const isPicked = ({ path }: Leaf): boolean => path.some((step) => typeof step === 'number');
    const about = (path: Leaf['path']): string =>
      `${new URL(source.url).pathname} ${path.join(' ')}`;
    const found = leaves
      .filter((leaf) => String(leaf.value) === value && !isPicked(leaf))
      .filter(
        ({ path }) =>
          value.length >= UNMISTAKABLE ||
          (isIdName(path.join(' ')) && (shareWord(key, about(path)) || (isStep && key === 'id'))),
      )
      .sort((a, b) => a.path.join().length - b.path.join().length)[0];
    if (found) return { source, path: found.path };
  }
  return undefined;
}

/** The earlier read of the same address that had this value under this key. */
export function echoOf(
  key: string,
  sent: Json,
  { url, method }: Exchange,
  earlier: readonly Exchange[],
): { source: Exchange; path: Leaf['path'] } | undefined {
  const source = earlier.findLast((each) => each.method === 'GET' && each.url === url);
  if (!source || method === 'GET') return undefined;
  const found = leavesOf(tryParseJson(source.answer?.body ?? '')).find(
    ({ path, value }) =>
      value === sent && path.at(-1) === key && path.every((step) => typeof step === 'string'),
  );
  return found && { source, path: found.path };
}

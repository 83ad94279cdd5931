import { mayBeRefusal } from '../../calls/refusal.ts';
import type { Json } from '../../base/json/value.ts';
import { isIdName } from '../../tools/schema/name-words.ts';
import { answerOf } from './answers.ts';
import type { Attempt } from './rule.ts';

type Call = Pick<Attempt, 'args' | 'record'>;

/** What a handler's text has in the place of a value that it did not get, or could not read. */
const STAND_INS = ['undefined', 'null', 'NaN', '[object Object]'];
/** An id, a count or a date. A lone 0 stays, since "0 rows changed" may be how a tool says no. */
const FIGURE = /(?!0(?![\w.-]))[\w-]{0,64}\d[\w.-]{0,64}/g;
const NOTHING = /^(?:undefined|null|false)?$/;
const LONGEST_ANSWER = 100_000;

/**
 * Whether a call answered as its tool does on success. No word is read, so the language does not
 * matter: it did if it says nothing but what a success says and what it was sent.
 */
export function answersAsOnSuccess(call: Call, successes: readonly Call[]): boolean {
  const { outcome, result = '', trace } = call.record;
  if (outcome !== 'ok' || result.length > LONGEST_ANSWER) return false;
  const results = successes.map(({ record }) => record.result?.slice(0, LONGEST_ANSWER) ?? '');
  if (results.includes(result)) return true;
  const isNewIn = (test: (text: string) => boolean): boolean => test(result) && !results.some(test);
  const statuses =
    trace?.requests?.flatMap(({ status = 0 }) => (status >= 400 ? status : [])) ?? [];
  const namesStatus = statuses.some((status) => isNewIn((text) => text.includes(String(status))));
  if (NOTHING.test(result) || namesStatus || isNewIn(mayBeRefusal)) return false;

  const sent = valuesSentBy(call);
  const given = [...new Set([...sent, ...successes.flatMap(valuesSentBy)].map(String))];
  const wordsIn = (text: string): string => without(text, given);
  const usual = results.map(answerOf);
  return [...answerOf(result)].every(([field, values]) => {
    const known = usual.flatMap((answer) => answer.get(field) ?? []);
    if (known.length > 0 && isListed(field, usual)) return true;
    const wordings = new Set(known.map((each) => typeof each === 'string' && wordsIn(each)));
    const varies = new Set(known).size > 1 || isIdName(field);
    return values.every((value) => {
      if (known.includes(value) || sent.includes(value)) return true;
      if (typeof value === 'string') return wordings.has(wordsIn(value));
      return typeof value === 'number' && value !== 0 && known.length > 0 && varies;
    });
  });
}

/** Whether an answer is plainly a success in any language: it has a `true`, or only what was sent. */
export function affirms(call: Call): boolean {
  const values = [...answerOf(call.record.result ?? '').values()].flat();
  const sent = valuesSentBy(call);
  return (
    values.includes(true) || (values.length > 0 && values.every((each) => sent.includes(each)))
  );
}

function valuesSentBy({ args, record }: Call): Json[] {
  const bodies = record.trace?.requests?.flatMap(({ requestBody }) => requestBody ?? []) ?? [];
  return [JSON.stringify(args), ...bodies].flatMap((text) => [...answerOf(text).values()].flat());
}

/** The field is in a list of records or of several values, which are data. MCP's `content` is neither. */
function isListed(field: string, answers: ReturnType<typeof answerOf>[]): boolean {
  const own = field.replace(/^\/content\/\*\/\w+/, '');
  if (own.includes('*/')) return true;
  return own.endsWith('*') && answers.some((answer) => (answer.get(field)?.length ?? 0) > 1);
}

function without(text: string, values: string[]): string {
  const longestFirst = [...values, ...STAND_INS]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const [figures, texts] = [true, false].map((isFigure) =>
    longestFirst.filter((value) => /^-?[\d.]+$/.test(value) === isFigure),
  ) as [string[], string[]];
  const rest = texts.reduce((left, value) => left.replaceAll(value, ''), text).replace(FIGURE, '');
  return (figures.includes('0') ? rest.replaceAll('0', '') : rest).replace(/[\s\p{P}]+/gu, '');
}

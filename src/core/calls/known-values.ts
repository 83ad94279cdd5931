import { fromPointer, toPointer } from '../base/json/pointer.ts';
import { tryParseJson } from '../base/json/try-parse.ts';
import { ownValue, type Json } from '../base/json/value.ts';
import { InputError } from '../base/errors.ts';
import { replaceReferences } from '../tools/route.ts';
import { ID_WORDS, wordsOf } from '../tools/schema/name-words.ts';
import { isPasswordName } from '../secrets/names.ts';
import { findSecrets } from '../secrets/shapes.ts';

/** A value that a tool returned, and that another tool may take: an id, for example. */
export interface KnownValue {
  value: string | number;
  /** The tool whose result held it. */
  tool: string;
  /** Where it is in that result. Read it with `valueInResult`. */
  pointer: string;
}

interface Field {
  /** The words of its key: `orderId` is "order id". */
  words: string[];
  /** The words of the key that holds its object, such as "order" for `/orders/0/id`. */
  holder: string[];
  toolWords: string[];
  values: Map<string | number, KnownValue>;
  /** When a write last added to it. */
  madeAt: number;
}

const LIMIT = { resultSize: 1_000_000, depth: 12, items: 20, fields: 2000, textLength: 200 };

/** Words that do not say what kind of thing a tool or a list is about. */
const PLAIN_WORDS = new Set(
  'get list search find show view read fetch open set add update delete remove by to of or all data result item content text structured detail'.split(
    ' ',
  ),
);

/** Remembers the values in tools' results, and finds those that suit a parameter by their names. */
export class KnownValues {
  readonly #fields = new Map<string, Field>();

  #writes = 0;

  /**
   * `result` is the text of a call that succeeded. The first values that a field had are kept, but
   * those that `isMade` picks come before all others, since the call may just have made them.
   */
  learn(
    tool: string,
    result: string | undefined,
    isMade?: (value: string | number) => boolean,
  ): void {
    const made: [Field, KnownValue][] = [];
    if (result === undefined || result.length > LIMIT.resultSize) return;
    const visit = (held: Json, path: (string | number)[]): void => {
      const value = openJsonText(held);
      if (typeof value === 'string' || typeof value === 'number') {
        const field = this.#fieldFor(tool, path, value);
        const known = { value, tool, pointer: toPointer(path) };
        if (field && isMade?.(value)) made.unshift([field, known]);
        else if (field && field.values.size < LIMIT.items && !field.values.has(value))
          field.values.set(value, known);
      }
      if (typeof value !== 'object' || value === null || path.length >= LIMIT.depth) return;
      const members = Array.isArray(value)
        ? value.slice(0, LIMIT.items).entries()
        : Object.entries(value);
      for (const [key, member] of members) visit(member, [...path, key]);
    };
    visit(result, []);
    if (made.length > 0) this.#writes++;
    for (const [field, known] of made) {
      field.values.delete(known.value);
      field.values = new Map(
        [[known.value, known] as const, ...field.values].slice(0, LIMIT.items),
      );
      field.madeAt = this.#writes;
    }
  }

  copy(): KnownValues {
    const copy = new KnownValues();
    copy.#writes = this.#writes;
    for (const [id, field] of this.#fields)
      copy.#fields.set(id, { ...field, values: new Map(field.values) });
    return copy;
  }

  /** For an id whose record has been removed. */
  forget(value: Json | undefined): void {
    for (const { values } of this.#fields.values()) values.delete(value as string);
  }

  /** The values that may suit a tool's parameter, the likeliest first. Their types are not checked. */
  find(tool: string, parameter: string): KnownValue[] {
    const [words, toolWords] = [wordsOf(parameter), wordsOf(tool)];
    const ranked = [...this.#fields.values()]
      .map((field) => ({ field, score: scoreOf(field, words, toolWords) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || b.field.madeAt - a.field.madeAt);
    const found = new Map<string | number, KnownValue>();
    for (const known of ranked.flatMap(({ field }) => [...field.values.values()])) {
      if (!found.has(known.value)) found.set(known.value, known);
    }
    return [...found.values()];
  }

  #fieldFor(tool: string, path: (string | number)[], value: string | number): Field | undefined {
    if (value === '' || String(value).length > LIMIT.textLength) return undefined;
    const [key = '', holder = ''] = path.filter((each) => typeof each === 'string').reverse();
    // Nobody has agreed that one tool's credential may be given to another.
    if (isPasswordName(key) || findSecrets(String(value)).length > 0) return undefined;
    const id = JSON.stringify([tool, holder, key]);
    if (!this.#fields.has(id) && this.#fields.size < LIMIT.fields) {
      const names = { words: wordsOf(key), holder: wordsOf(holder), toolWords: wordsOf(tool) };
      this.#fields.set(id, { ...names, values: new Map(), madeAt: 0 });
    }
    return this.#fields.get(id);
  }
}

/** What a pointer names in a result's text. It may lead on into a string that holds JSON, as MCP's do. */
export function valueInResult(result: string, pointer: string): Json | undefined {
  return fromPointer(pointer).reduce<Json | undefined>((held, key) => {
    const value = held === undefined ? undefined : openJsonText(held);
    return Array.isArray(value)
      ? value[/^\d+$/.test(key) ? Number(key) : -1]
      : ownValue(value, key);
  }, openJsonText(result));
}

/** Fills in a call's references from the latest result of each tool. It throws if one leads nowhere. */
export function fillReferences(
  args: Json,
  results: ReadonlyMap<string, string>,
  caller: string,
): Json {
  return replaceReferences(args, ({ tool, pointer }) => {
    const value = valueInResult(results.get(tool) ?? 'null', pointer);
    if (value !== undefined) return value;
    throw new InputError(`The result of ${tool} has nothing at ${pointer}, which ${caller} needs.`);
  });
}

/** The object or list that a string holds as JSON, as a result and the text parts of MCP do. */
export function openJsonText(value: Json): Json {
  return typeof value === 'string' && /^\s*[[{]/.test(value)
    ? (tryParseJson(value) ?? value)
    : value;
}

function scoreOf(field: Field, words: string[], toolWords: string[]): number {
  const topicOf = (names: string[]): string[] =>
    names.filter((word) => !PLAIN_WORDS.has(word) && !ID_WORDS.includes(word));
  const firstTopic = (...choices: string[][]): string[] =>
    choices.map(topicOf).find((topic) => topic.length > 0) ?? [];
  const isSameName = words.length > 0 && words.join() === field.words.join();
  if (isSameName && topicOf(words).length > 0) return 5;

  // `orderId`, and the `id` of `get_order`, both want the `id` in a list of orders.
  const wanted = firstTopic(words, toolWords);
  const offered = firstTopic(field.words, field.holder, field.toolWords);
  const isSameTopic = wanted.some((word) => offered.includes(word));
  const kind = field.words.at(-1) ?? '';
  const isSameKind = ID_WORDS.includes(kind) && words.includes(kind);
  if (isSameTopic && isSameKind) return 4;
  // A parameter such as `order` takes the id or the name of one, or an entry of a list of them.
  const isBareNoun = words.length > 0 && words.every((word) => offered.includes(word));
  if (isBareNoun && (ID_WORDS.includes(kind) || topicOf(field.words).length === 0)) {
    return kind === 'id' ? 3 : kind === '' || ID_WORDS.includes(kind) ? 2 : 0;
  }
  return isSameName || (isSameKind && field.words.length === 1 && kind !== 'name') ? 1 : 0;
}

import { tryParseJson } from '../json/try-parse.ts';
import type { Json } from '../json/value.ts';
import { toolKey } from '../tools/tool.ts';
import {
  DISTINCTIVE_LENGTH,
  MAX_DEPTH,
  stripSecrets,
  withPasswords,
  type Split,
} from './arguments.ts';
import { readBrokenJson } from './broken-json.ts';
import { decodePercents, readingsOf } from './escapes.ts';
import { isPasswordName, type SecretHints } from './fields.ts';
import { replaceJsonValues } from './json-text.ts';
import { SEARCHED_LENGTH, SecretSet, type Range } from './secret-set.ts';
import { findUrlSecrets, typedPassword } from './urls.ts';

export const MASK = '••••••';

/** A shorter API key is a stand-in that a local server ignores, such as `ollama`. */
const KEY_LENGTH = 8;
/** The spellings in one generation of recent secrets. A secret has about four. */
const GENERATION_SIZE = 4000;
/** JSON that is nested in more strings than this is masked as plain text. */
const MAX_JSON_LAYERS = 4;
/** A word and the very short value after it, as in `cvv: 123` or `my PIN is 12`. */
const LABELLED = /\b([a-z_]{3,32})(?:\sis\s|["':= ]{1,4})(?=(\w{1,3})(?!\w|[.,]\d))/gi;

export interface MaskerOptions {
  /** The fields that the user has declared not secret, by `toolKey`. */
  notSecret?: () => Record<string, readonly string[]>;
}

/**
 * Learns secrets, and masks them in whatever is stored or reported. A panel has one, and so has the
 * CLI. It remembers recent secrets, in memory only, unless they are short: see `scope`.
 */
export class Masker {
  readonly #options: MaskerOptions;
  readonly #parent: Masker | undefined;
  readonly #kept = new SecretSet();
  #recent: SecretSet[] = [];
  /** A scope's secrets that are too short to search for. */
  readonly #tiny = new Set<string>();

  constructor(options: MaskerOptions = {}, parent?: Masker) {
    this.#options = options;
    this.#parent = parent;
  }

  /**
   * A masker for things that belong together: one call, conversation or eval run. It forgets
   * nothing, and also masks its own short secrets, such as a PIN. Long ones are shared both ways.
   * The scope of a scope is that scope itself.
   */
  scope(): Masker {
    return this.#parent ? this : new Masker(this.#options, this);
  }

  /** The tool, with the fields that the user has declared not secret. */
  hints(tool: SecretHints): SecretHints {
    const { origin, name } = tool;
    if (origin === undefined || name === undefined) return tool;
    const notSecret = this.#options.notSecret?.()[toolKey({ origin, name })];
    return notSecret ? { ...tool, notSecret } : tool;
  }

  /** Learns a secret for good, such as an API key. */
  keep(secret: string | undefined): void {
    if (secret && secret.length >= KEY_LENGTH) this.#kept.add(secret);
  }

  learn(secret: string): void {
    if (secret.includes(MASK) || secret.trim() === '') return;
    if (this.#parent) {
      if (secret.length < SEARCHED_LENGTH) this.#tiny.add(secret);
      else this.#kept.add(secret);
      this.#parent.learn(secret);
    } else if (secret.length >= DISTINCTIVE_LENGTH) {
      const [newest] = this.#recent;
      if (!newest) this.#recent = [new SecretSet()];
      else if (newest.size >= GENERATION_SIZE) this.#recent = [new SecretSet(), newest];
      this.#recent[0]!.add(secret);
    }
  }

  /** Learns from the URLs in a text, such as a prompt. */
  learnText(text: string): void {
    for (const range of findUrlSecrets(text)) {
      const secret = decodePercents(text.slice(...range));
      if (secret.length >= DISTINCTIVE_LENGTH) this.learn(secret);
    }
  }

  /** Learns from an address as someone typed it, even one that is not a valid URL. */
  learnAddress(address: string): void {
    this.learn(typedPassword(address) ?? '');
    this.learnText(address);
  }

  /** Learns from a call's arguments. A string is taken for JSON that did not parse. */
  learnArguments(tool: SecretHints, args: Json): void {
    if (typeof args === 'string') {
      for (const secret of readBrokenJson(this.hints(tool), args).secrets) this.learn(secret);
      return this.learnText(args);
    }
    const { passwords } = stripSecrets(this.hints(tool), args, (value) => {
      if (typeof value === 'number') return value;
      this.learnText(value);
      const inner = parseContainer(value);
      if (typeof inner === 'object') this.learnArguments({}, inner);
      return value;
    });
    for (const { value } of passwords) this.learn(String(value));
  }

  /**
   * Learns from arguments, and takes their secrets out. A value with a secret inside it stays, masked.
   * `passwords` has all that `withPasswords` needs to restore the arguments.
   */
  split(tool: SecretHints, args: Json): Split {
    const scope = this.scope();
    scope.learnArguments(tool, args);
    if (typeof args === 'string') {
      const { safeLength } = readBrokenJson(this.hints(tool), args);
      const rest = safeLength < args.length ? MASK : '';
      return { args: scope.text(args.slice(0, safeLength)) + rest, passwords: [] };
    }
    return stripSecrets(this.hints(tool), args, (value) => {
      const text = String(value);
      // A short value, such as an amount, may equal a PIN by chance.
      if (text.length < DISTINCTIVE_LENGTH) return value;
      const masked = scope.text(text);
      if (masked === text) return value;
      return masked === MASK || typeof value === 'number' ? undefined : masked;
    });
  }

  /** As `split`, for display: a mask stands where a secret was. */
  arguments(tool: SecretHints, args: Json): Json {
    const scope = this.scope();
    const split = scope.split(tool, args);
    const masks = split.passwords.map(({ pointer, value }) => {
      const masked = typeof value === 'string' ? scope.text(value) : value;
      return { pointer, value: masked === value ? MASK : masked };
    });
    return withPasswords(split.args, masks);
  }

  /** Masks any text. JSON stays JSON, with its keys and its other numbers exactly as they were. */
  text<T extends string | undefined>(text: T): T | string {
    return text && this.#text(text, 0);
  }

  /** Masks the strings in plain data, and the numbers that are secrets. Keys stay as they are. */
  value<T>(value: T): T {
    const mask = (each: unknown, key: string, depth: number): unknown => {
      if (typeof each === 'string' || typeof each === 'number') {
        return this.#scalar(String(each), key, typeof each === 'number', 0) ?? each;
      }
      if (typeof each !== 'object' || each === null) return each;
      if (depth >= MAX_DEPTH) return null;
      if (Array.isArray(each)) return each.map((item) => mask(item, key, depth + 1));
      return Object.fromEntries(
        Object.entries(each).map(([name, child]) => [name, mask(child, name, depth + 1)]),
      );
    };
    return mask(value, '', 0) as T;
  }

  #text(text: string, layer: number): string {
    const ranges = this.#find(text);
    if (ranges.length === 0 && this.#tiny.size === 0) return text;
    const masked = withMasks(text, ranges);
    if (masked === MASK || layer >= MAX_JSON_LAYERS || parseContainer(text) === undefined) {
      return masked;
    }
    return replaceJsonValues(text, (value, { key, isNumber }) =>
      this.#scalar(value, key, isNumber, layer + 1),
    );
  }

  /** Gives `undefined` for a value that has no secret. */
  #scalar(value: string, key: string, isNumber: boolean, layer: number): string | undefined {
    if (this.#tiny.has(value) && (isPasswordName(key) || !/^\d+$/.test(value))) return MASK;
    const masked = this.#text(value, layer);
    return masked === value || (isNumber && masked !== MASK) ? undefined : masked;
  }

  #find(text: string): Range[] {
    if (text.length < SEARCHED_LENGTH) return [];
    const ranges = [...findUrlSecrets(text), ...this.#findTiny(text)];
    const sets = this.#sets();
    if (sets.length === 0) return ranges;
    for (const { text: reading, toOriginal } of readingsOf(text)) {
      for (const set of sets) {
        for (const [start, end] of set.find(reading)) {
          ranges.push([toOriginal(start), toOriginal(end)]);
        }
      }
    }
    return ranges;
  }

  *#findTiny(text: string): Generator<Range> {
    if (this.#tiny.size === 0) return;
    for (const { 0: label, 1: name, 2: value, index } of text.matchAll(LABELLED)) {
      const start = index + label.length;
      if (this.#tiny.has(value!) && isPasswordName(name!)) yield [start, start + value!.length];
    }
  }

  #sets(): SecretSet[] {
    const own = [this.#kept, ...this.#recent].filter(({ size }) => size > 0);
    return this.#parent ? [...own, ...this.#parent.#sets()] : own;
  }
}

/** The value of a text that is a JSON object, array or string. */
function parseContainer(text: string): Json | undefined {
  return /^\s*["[{]/.test(text) ? tryParseJson(text) : undefined;
}

/** Ranges that touch or overlap share one mask. */
function withMasks(text: string, ranges: Range[]): string {
  let masked = '';
  let copied = -1;
  for (const [start, end] of ranges.sort(([one], [other]) => one - other)) {
    if (start > copied) masked += text.slice(Math.max(copied, 0), start) + MASK;
    copied = Math.max(copied, end);
  }
  return masked + text.slice(Math.max(copied, 0));
}

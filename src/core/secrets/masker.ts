import { tryParseJson } from '../base/json/try-parse.ts';
import type { Json } from '../base/json/value.ts';
import { subschemas } from '../tools/schema/walk.ts';
import type { StoredValue } from '../tools/host.ts';
import { toolKey } from '../tools/tool.ts';
import {
  DISTINCTIVE_LENGTH,
  MAX_DEPTH,
  stripSecrets,
  withPasswords,
  type Split,
} from './arguments.ts';
import { readBrokenJson } from './broken-json.ts';
import { decodePercents } from './escapes.ts';
import { presetCredential, type SecretHints } from './fields.ts';
import { isJsonText, visitJsonValues } from './json-text.ts';
import { KnownSecrets } from './known-secrets.ts';
import { secretsOfLogin } from './login.ts';
import { maskScalar, maskText } from './mask-text.ts';
import { MASK, type Masked } from './masked.ts';
import { isNamedSecret, isSentence, mayHaveNamedSecret } from './named-values.ts';
import { isOrdinary, secretNameOf } from './names.ts';
import { findSecrets } from './shapes.ts';
import { findUrlSecrets, typedPassword } from './urls.ts';

/** A shorter API key is a stand-in that a local server ignores, such as `ollama`. */
const KEY_LENGTH = 8;
/** A result with more secrets than this has the rest masked where they stand, and not remembered. */
const MOST_FROM_RESULT = 200;

export interface MaskerOptions {
  /** The fields that the user has declared not secret, by `toolKey`. */
  notSecret?: () => Record<string, readonly string[]>;
  /** Hears of each secret that the masker will remember, perhaps more than once. */
  onLearn?: (secret: string) => void;
}

/**
 * Learns secrets, and masks them in whatever is stored or reported. A panel has one, and so has the
 * CLI. It remembers recent secrets, in memory only, unless they are short: see `scope`.
 */
export class Masker {
  readonly #options: MaskerOptions;
  readonly #known: KnownSecrets;

  constructor(options: MaskerOptions = {}, known = new KnownSecrets({ onLearn: options.onLearn })) {
    this.#options = options;
    this.#known = known;
  }

  /**
   * A masker for things that belong together: one call, conversation or eval run. It forgets
   * nothing, and also masks its own short secrets, such as a PIN. Long ones are shared both ways.
   * The scope of a scope is that scope itself.
   */
  scope(): Masker {
    const parent = this.#known;
    return parent.isScope
      ? this
      : new Masker(this.#options, new KnownSecrets({ parent, shares: true }));
  }

  /** Without a scope's short secrets, which a file that is committed may well have by chance. */
  unscoped(): Masker {
    return new Masker(this.#options, this.#known.root);
  }

  /** A scope that keeps what it learns to itself, as it must a made-up or half-typed password. */
  apart(): Masker {
    return new Masker(this.#options, new KnownSecrets({ parent: this.#known }));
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
    if (secret && secret.length >= KEY_LENGTH) this.#known.keep(secret);
  }

  learn(secret: string): void {
    if (!secret.includes(MASK) && secret.trim() !== '') this.#known.add(secret);
  }

  /** Learns what was typed into a page's password controls. A short one counts for its own call. */
  learnTyped(secret: string, callId: string | undefined): void {
    this.learn(secret);
    if (callId) this.#known.addToCall(callId, secret);
  }

  /** For a call's scope: learns the short passwords that were typed during that call. */
  recall(callId: string): void {
    for (const secret of this.#known.ofCall(callId)) this.learn(secret);
  }

  learnLogin(stored: readonly StoredValue[]): void {
    for (const secret of secretsOfLogin(stored)) this.learn(secret);
  }

  /** Learns from a text such as a prompt: its URLs, and the credentials of a known format. */
  learnText(text: string): void {
    for (const { secret } of findSecrets(text).slice(0, MOST_FROM_RESULT)) this.learn(secret);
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

  /** Learns the credentials that a tool's schema fills in. */
  learnTool({ inputSchema = {} }: SecretHints): void {
    for (const node of subschemas(inputSchema)) this.learn(presetCredential(node)?.value ?? '');
  }

  /** Learns from a call's arguments. A string is taken for JSON that did not parse. */
  learnArguments(tool: SecretHints, args: Json): void {
    if (typeof args === 'string') {
      for (const secret of readBrokenJson(this.hints(tool), args).secrets) this.learn(secret);
      return this.learnText(args);
    }
    const { passwords } = stripSecrets(this.hints(tool), args, (value, key) => {
      if (secretNameOf(key)) this.#known.addHarmless(String(value));
      if (typeof value === 'number') return value;
      this.learnText(value);
      const inner = /^\s*[[{]/.test(value) ? tryParseJson(value) : undefined;
      if (inner) this.learnArguments({}, inner);
      return value;
    });
    for (const { value } of passwords) this.learn(String(value));
  }

  /**
   * Learns from text that a page or a server gave. A word such as `changed` is masked where it stands
   * under `password`, and is not learnt. A `refusal` has reasons under such names, which stay.
   * A value that is part of `except` is not learnt.
   */
  learnResult(text: string | undefined, { refusal = false, except = '' } = {}): void {
    if (!text) return;
    for (const { secret } of findSecrets(text).slice(0, MOST_FROM_RESULT)) this.learn(secret);
    if (!mayHaveNamedSecret(text) || !isJsonText(text)) return;
    let left = MOST_FROM_RESULT;
    visitJsonValues(text, (value, at) => {
      if (left === 0 || !isNamedSecret(value, at) || this.#known.isHarmless(value)) return;
      if (isOrdinary(value) || value.length < DISTINCTIVE_LENGTH) return;
      const isMessage = refusal ? /\s/.test(value) : isSentence(value) && /^\p{Lu}/u.test(value);
      if (isMessage || except.includes(value)) return;
      left--;
      this.learn(value);
    });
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

  /** Masks what a page or a user said. JSON stays JSON, with its keys and its other numbers. */
  text<T extends string | undefined>(text: T): T | string {
    return text && maskText(text, { known: this.#known });
  }

  /**
   * Masks a whole file or report on its way out. A secret that is an ordinary word stays, since it
   * may be a tag or a severity there: `text` masks it earlier, where it comes from the page.
   */
  output(text: string): Masked {
    return maskText(text, { known: this.#known, sparesWords: true }) as Masked;
  }

  /** Masks the strings in plain data, and the numbers that are secrets. Keys stay as they are. */
  value<T>(value: T): T {
    const rules = { known: this.#known };
    const mask = (each: unknown, key: string, depth: number): unknown => {
      if (typeof each === 'string' || typeof each === 'number') {
        return maskScalar(String(each), { key, isNumber: typeof each === 'number' }, rules) ?? each;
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
}

import { fromPointer, toPointer } from '../json/pointer.ts';
import { isJsonObject, type Json, type JsonObject } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';
import {
  isMapPin,
  isPasswordName,
  isPasswordSchema,
  memberSchemas,
  possibleSchemas,
} from './password-fields.ts';
import type { CallRecord } from './record.ts';

export const MASK = '••••••';

/** Deeper values are left out unseen, since nothing could store them either. */
const MAX_DEPTH = 1000;
/** A shorter password, such as `123`, turns up by chance in other values. */
const TELLING_LENGTH = 6;
/** Characters to search through. Past that, a text is masked whole. */
const MAX_SEARCH = 4e9;

export interface Password {
  pointer: string;
  value: string | number;
}

interface Split {
  args: Json;
  passwords: Password[];
}

type PasswordHints = Pick<Tool, 'inputSchema' | 'form'>;

export function isTelling({ value }: Password): boolean {
  return String(value).length >= TELLING_LENGTH;
}

/**
 * Parts arguments from their passwords, at any depth: a form's password controls,
 * `format: "password"`, `writeOnly`, password-like names, and any field that repeats one of those.
 * An array keeps `null` in their place.
 */
export function splitPasswords(tool: PasswordHints, args: Json): Split {
  const split = stripFields(tool, args, new Set());
  const telling = split.passwords.filter(isTelling).map(({ value }) => value);
  return telling.length > 0 ? stripFields(tool, args, new Set(telling)) : split;
}

function stripFields(tool: PasswordHints, args: Json, known: ReadonlySet<Json>): Split {
  const passwords: Password[] = [];
  const path: (string | number)[] = [];
  const isNamed = (key: string, value: Json): boolean =>
    (isPasswordName(key) && !isMapPin(key, value)) ||
    (path.length === 1 && !!tool.form?.passwords.includes(key));

  function strip(value: Json, schemas: JsonObject[], secret: boolean): Json | undefined {
    if (value === null || value === '' || typeof value === 'boolean') return value;
    if (typeof value !== 'object') {
      if (!secret && !known.has(value)) return value;
      passwords.push({ pointer: toPointer(path), value });
      return undefined;
    }
    if (path.length >= MAX_DEPTH) return undefined;
    const member = (key: string | number, child: Json): Json | undefined => {
      path.push(key);
      const given = schemas.flatMap((schema) => memberSchemas(schema, key));
      const own = possibleSchemas(tool.inputSchema, given);
      const marked = own.some(isPasswordSchema) || (typeof key === 'string' && isNamed(key, child));
      const kept = strip(child, own, secret || marked);
      path.pop();
      return kept;
    };
    if (Array.isArray(value)) return value.map((item, index) => member(index, item) ?? null);
    const entries = Object.entries(value).map(([key, child]) => [key, member(key, child)]);
    return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined)) as JsonObject;
  }

  const kept = strip(args, possibleSchemas(tool.inputSchema, [tool.inputSchema]), false);
  return { args: kept ?? null, passwords };
}

/** The reverse of `splitPasswords`. A pointer that leads nowhere is passed over. */
export function withPasswords(args: Json, passwords: readonly Password[]): Json {
  const whole = structuredClone(args);
  for (const { pointer, value } of passwords) {
    const keys = fromPointer(pointer);
    const last = keys.pop();
    const holder = keys.reduce<unknown>(
      (at, key) => Object.getOwnPropertyDescriptor(at ?? {}, key)?.value,
      whole,
    );
    const fits = Array.isArray(holder) ? Number(last) < holder.length : isJsonObject(holder);
    if (last === undefined || !fits) continue;
    const field = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(holder, last, field);
  }
  return whole;
}

/** Masks passwords wherever a text echoes them: as typed, inside JSON, or inside a URL. */
export function maskPasswords(text: string, passwords: readonly Password[]): string {
  const spellings = new Set(passwords.flatMap(({ value }) => spellingsOf(String(value))));
  if (spellings.size * text.length > MAX_SEARCH) return MASK;
  return [...spellings]
    .sort((one, other) => other.length - one.length)
    .reduce(
      (masked, spelling) =>
        masked.replaceAll(spelling, (_: string, at: number) =>
          isPartOfWord(masked, at, spelling.length) ? spelling : MASK,
        ),
      text,
    );
}

/**
 * A call that is safe to store or export, and the passwords that it no longer holds. It may also
 * echo the passwords of `earlier` calls.
 */
export function redactRecord(
  tool: PasswordHints,
  record: CallRecord,
  earlier: readonly Password[] = [],
): { record: CallRecord; passwords: Password[] } {
  const { args, passwords } = splitPasswords(tool, record.args);
  const mask = <T extends string | undefined>(text: T): T =>
    (text && maskPasswords(text, [...passwords, ...earlier])) as T;
  const { error, problems } = record;
  const redacted: CallRecord = {
    ...record,
    args,
    url: mask(maskAddress(record.url)),
    result: mask(record.result),
    error: error && { ...error, message: mask(error.message), stack: mask(error.stack) },
    problems: problems?.map((problem) => ({ ...problem, message: mask(problem.message) })),
    agentError: mask(record.agentError),
    note: mask(record.note),
  };
  return { record: redacted, passwords };
}

/** A form with the GET method leaves its password in the address of the next page. */
function maskAddress(url: string): string {
  return url
    .replace(/^(\w+:\/\/[^/:@]*:)[^/@]+@/, `$1${MASK}@`)
    .replace(/([?&#]([^?&#=]+)=)[^&#]+/g, (whole, head: string, name: string) =>
      isPasswordName(name.replace(/%5[BD]/gi, ' ')) ? head + MASK : whole,
    );
}

function spellingsOf(password: string): string[] {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inForm = new URLSearchParams({ p: password }).toString().slice(2);
  const inPath = encodeURIComponent(new URLSearchParams(`p=${inForm}`).get('p')!);
  return [password, escaped(password), escaped(escaped(password)), inForm, inPath];
}

/** A password such as `a` must not blot out every `a`. */
function isPartOfWord(text: string, at: number, length: number): boolean {
  return (
    length < TELLING_LENGTH && /[\p{L}\d]/u.test(text.charAt(at - 1) + text.charAt(at + length))
  );
}

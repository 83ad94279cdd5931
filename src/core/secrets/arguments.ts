import { fromPointer, toPointer } from '../base/json/pointer.ts';
import { isJsonObject, type Json, type JsonObject } from '../base/json/value.ts';
import { possibleSchemas } from '../tools/schema/possible.ts';
import {
  fieldOf,
  isMapPin,
  isNotSecretSchema,
  isPasswordSchema,
  memberSchemas,
  type SecretHints,
} from './fields.ts';
import { isPasswordName, looksLikeToken, secretNameOf } from './names.ts';

/** Deeper values are dropped without a look, since nothing could store them either. */
export const MAX_DEPTH = 1000;
/** A shorter secret, such as `1234`, turns up by chance in unrelated values. */
export const DISTINCTIVE_LENGTH = 6;

export interface Password {
  pointer: string;
  value: string | number;
}

export interface Split {
  args: Json;
  passwords: Password[];
}

/** Gives what may be kept of a value that is not in a secret field, or `undefined` for nothing. */
type Inspect = (value: string | number, key: string) => string | number | undefined;

/**
 * Separates arguments from their passwords, at any depth: a form's password controls, fields that
 * the schema marks, password-like names, and any field that repeats one of those. An array keeps
 * `null` in their place.
 */
export function splitPasswords(tool: SecretHints, args: Json): Split {
  const split = stripSecrets(tool, args, (value) => value);
  const values = split.passwords.map(({ value }) => value);
  const known = new Set(values.filter((value) => String(value).length >= DISTINCTIVE_LENGTH));
  if (known.size === 0) return split;
  return stripSecrets(tool, args, (value) => (known.has(value) ? undefined : value));
}

/** Takes out the secret fields. A value that `inspect` changes is listed as a password too. */
export function stripSecrets(tool: SecretHints, args: Json, inspect: Inspect): Split {
  const passwords: Password[] = [];
  const path: (string | number)[] = [];

  function isSecretField(key: string | number, value: Json, schemas: JsonObject[]): boolean {
    if (schemas.some(isPasswordSchema)) return true;
    if (typeof key === 'number') return false;
    if (path.length === 1 && tool.form?.passwords.includes(key)) return true;
    if (schemas.some(isNotSecretSchema)) return false;
    if (secretNameOf(key) === 'token') return typeof value === 'string' && looksLikeToken(value);
    return isPasswordName(key) && !isMapPin(key, value);
  }

  function strip(value: Json, schemas: JsonObject[], secret: boolean): Json | undefined {
    if (value === null || value === '' || typeof value === 'boolean') return value;
    if (typeof value !== 'object') {
      const kept = secret ? undefined : inspect(value, String(path.at(-1)));
      if (kept === value || tool.notSecret?.includes(fieldOf(path))) return value;
      passwords.push({ pointer: toPointer(path), value });
      return kept;
    }
    if (path.length >= MAX_DEPTH) return undefined;
    const member = (key: string | number, child: Json): Json | undefined => {
      path.push(key);
      const given = schemas.flatMap((schema) => memberSchemas(schema, key));
      const own = possibleSchemas(tool.inputSchema, given);
      const inherited = secret && !own.some(isNotSecretSchema);
      const kept = strip(child, own, inherited || isSecretField(key, child, own));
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

/** The reverse of `splitPasswords`. A pointer that leads nowhere is skipped. */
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

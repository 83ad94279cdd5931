import type { StoredValue } from '../tools/host.ts';
import { decodePercents } from './escapes.ts';
import { isJsonText, visitJsonValues } from './json-text.ts';
import {
  isLoginName,
  isOrdinary,
  isSecretParameter,
  looksLikeToken,
  secretNameOf,
} from './names.ts';
import { findSecrets } from './shapes.ts';

const SHORTEST = 8;
/** A long run of the characters that tokens are made of. A theme or a language is shorter. */
const TOKEN = /^[\w.~+/=%:|-]{12,}$/;
const NO_TOKEN = /^\d{4}-\d\d-\d\d|^\w+:\/\/|^\/|^[a-z-]+(?:\/[\w.+-]+)+$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const ID_NAME = /(?:^(?:sub|key|slug|sku)|(?:^|[_-])(?:uu?)?ids?|[a-z](?:Id|ID)s?)$/;

/** The secrets among the strings of a login, at any depth of the JSON in them. */
export function secretsOfLogin(stored: readonly StoredValue[]): Set<string> {
  const [named, unnamed, ids] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const { name, value, mayBeData } of stored) {
    const judge = (text: string, names: readonly string[]): void => {
      const key = names.at(-1)!;
      for (const { secret } of findSecrets(text)) named.add(secret);
      if (isNamed(text, names)) named.add(text);
      else if (ID_NAME.test(key)) ids.add(text);
      else if (isTokenShaped(text, mayBeData === true && !names.some(isLoginName)))
        unnamed.add(text);
    };
    const json = [value, decodePercents(value), fromBase64(value)].find(isJsonText);
    if (json !== value) judge(value, [name]);
    if (json) visitJsonValues(json, (text, { names }) => judge(text, names), [name]);
  }
  const found = [...named, ...[...unnamed].filter((text) => !ids.has(text))];
  return new Set(found.flatMap(withParts));
}

/** A header as the values of a login: `Cookie` has several, and `Basic` hides a password. */
export function valuesOfHeader(name: string, value: string): StoredValue[] {
  if (/^cookie$/i.test(name)) return valuesOfCookies(value);
  const [scheme, token] = value.split(/ +(.*)/);
  if (!token || !isLoginName(name)) return [{ name, value }];
  const password = /^basic$/i.test(scheme!) ? fromBase64(token).replace(/^[^:]*:/, '') : '';
  return [
    { name, value: token },
    { name: 'password', value: password },
  ];
}

export function valuesOfCookies(line: string): StoredValue[] {
  return line.split(/; */).map((pair) => {
    const [name, value = ''] = pair.split(/=(.*)/);
    return { name: name!, value };
  });
}

function isNamed(text: string, names: readonly string[]): boolean {
  const key = names.at(-1)!;
  if (secretNameOf(key) === 'password') return text.length >= 6;
  if (text.length < SHORTEST || (UUID.test(text) && key === 'key')) return false;
  if (names.length > 1) return isSecretParameter(key, text) && looksLikeToken(text);
  return (
    secretNameOf(key) !== undefined ||
    (isLoginName(key) && !isOrdinary(text) && !/\s/.test(text) && !NO_TOKEN.test(text))
  );
}

function isTokenShaped(text: string, mayBeId: boolean): boolean {
  if (!TOKEN.test(text) || NO_TOKEN.test(text) || !looksLikeToken(text)) return false;
  return !mayBeId || (text.length >= 20 && /\d/.test(text) && !UUID.test(text));
}

/** A signed cookie is `s:<id>.<signature>`, and a page may show the id alone. */
function withParts(secret: string): string[] {
  const parts = decodePercents(secret).split(/[.:|]/);
  return [secret, ...parts.filter((part) => part.length >= 20 && !part.startsWith('eyJ'))];
}

function fromBase64(text: string): string {
  try {
    return atob(
      text
        .replace(/^base64-/, '')
        .replaceAll('-', '+')
        .replaceAll('_', '/'),
    );
  } catch {
    return '';
  }
}

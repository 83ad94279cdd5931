import { decodePercents } from './escapes.ts';
import { isSecretParameter, secretNameOf } from './names.ts';
import type { Range } from './secret-set.ts';

const USER_INFO = /:\/\/([^\s/?#"<>\\]+)@/g;
const PARAMETER = /[?&#;]([\w.%[\]-]{1,64})=([^\s&#"<>\\?]+)/g;
/** A user name without a password is taken for a token from this length on. */
const TOKEN_LENGTH = 20;

/** Where the URLs in a text have a password, or a parameter that is named like a secret. */
export function* findUrlSecrets(text: string): Generator<Range> {
  for (const { 0: whole, 1: userInfo, index } of text.matchAll(USER_INFO)) {
    const secret = userInfo!.slice(userInfo!.indexOf(':') + 1);
    const end = index + whole.length - 1;
    const isSecret = secret === userInfo ? secret.length >= TOKEN_LENGTH : secret !== '';
    if (isSecret) yield [end - secret.length, end];
  }
  for (const { 0: whole, 1: name, 2: value, index } of text.matchAll(PARAMETER)) {
    const end = index + whole.length;
    // Punctuation at the end more likely belongs to the sentence around the URL.
    const punctuation = end < text.length && /[.,:;)']$/.test(value!) && /\s/.test(text[end]!);
    if (isSecretParameter(decodePercents(name!), value!)) {
      yield [end - value!.length, end - Number(punctuation && value!.length > 1)];
    }
  }
}

export function withoutSessionId(url: string): string {
  return url.replace(PARAMETER, (whole, name: string) =>
    secretNameOf(name) === 'session' ? whole.charAt(0) : whole,
  );
}

/** The password of an address as someone typed it, which may lack its scheme or its escapes. */
export function typedPassword(address: string): string | undefined {
  if (/^\w+:\/\//.test(address) && URL.canParse(address)) {
    return decodePercents(new URL(address).password) || undefined;
  }
  return /^(?:\w+:\/\/)?[^\s:/]+:(?!\d+\/)(.+)@/.exec(address)?.[1];
}

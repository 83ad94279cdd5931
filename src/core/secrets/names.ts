import { splitWords } from '../base/split-words.ts';

/**
 * What a name says of its value.
 * - `password`: it is a credential, whatever it looks like.
 * - `code`: it is a short secret such as a PIN, though the name has other meanings too.
 * - `token`: it is a credential if it looks like one.
 * - `session` and `key`: as `token`, but only in an address or a login. Elsewhere they name ids.
 */
export type SecretName = 'password' | 'code' | 'token' | 'session' | 'key';

const NAMES: [SecretName, RegExp][] = [
  [
    'password',
    /(?:^| )(?:pwd?|secret|(?:api|access|private|secret) ?key|(?:access|api|auth|bearer|id|refresh|session) ?token)s?$/,
  ],
  // A `boardingPass` is no password, so this word needs a login before it, or nothing.
  ['password', /^(?:(?:.* )?(?:user|login|account|admin|db|smtp|new|old|current|confirm) ?)?pass$/],
  ['code', /(?:^| )(?:pin|otp|cvv|cvc)s?$/],
  [
    'token',
    /(?<!(?:page|paging|pagination|next|prev|previous|cursor|continuation|sync) ?)token$|(?:^| )(?:jwt|authorization|credential|cookie|[cx]srf)$/,
  ],
  ['session', /(?:^| )(?:auth|sid|session|(?:php|j)?sess(?:ion)? ?id)$/],
  ['key', /^(?:key|sig)$|(?:^| )signature$/],
];

/** Any name with one of these is a password's, unless it ends in a fact about that password. */
const PASSWORD = /pass(?:word|wd|phrase|code)(?!less)/;
const FACT =
  /(?:hint|length|len|size|policy|rules?|requirements?|strength|score|label|placeholder|prompt|message|error|status|state|type|mode|method|format|algorithm|id|name|email|url|link|path|page|file|at|date|time|age|days|expiry|expires|count|required|protected|enabled|reset|changed?|updated|manager)$/;
/** A word at the end of a name that leaves its meaning as it is, as in `secretValue` or `pin2`. */
const FILLER =
  /(?: ?(?:confirm(?:ation)?|again|repeat|old|new|\d+)| (?:value|text|string|input|field))+$/;

/** Every name above has one of these, so a text that has none needs no closer look. */
export const NAME_HINT = /pass|pw|secret|key|token|pin|otp|cv[vc]|jwt|auth|credential|cookie|srf/i;

export function secretNameOf(name: string): SecretName | undefined {
  const words = splitWords(name.slice(-64), /[a-z\d]+/gi)
    .join(' ')
    .replace(FILLER, '');
  if (PASSWORD.test(words) && !FACT.test(words)) return 'password';
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0];
}

/** True of `newPassword` and `api_key`, but not of `passwordHint` or `passport`. */
export function isPasswordName(name: string): boolean {
  const kind = secretNameOf(name);
  return kind === 'password' || kind === 'code';
}

/** Whether a header, a cookie or a place in storage is probably part of a login. */
export function isLoginName(name: string): boolean {
  return /auth(?!or\b)|token|secret|key|cookie|sess|sid|pass|credential|signature|jwt|login|oidc|msal|[cx]srf/i.test(
    name,
  );
}

/** A word or a code such as `TOO_SHORT`, which a tool or a report may well say for itself. */
export function isOrdinary(value: string): boolean {
  return /^(?:\p{Lu}?\p{Ll}{1,14}(?:[_.-]\p{Ll}{1,14}){0,3}|[A-Z]{1,14}(?:_[A-Z]{1,14}){0,3}|\d{1,11})$/u.test(
    value,
  );
}

export function looksLikeToken(value: string): boolean {
  const token = value.replace(/^(?:bearer|basic|token) /i, '');
  if (!/^\S{8,}$/.test(token)) return false;
  return (/\d/.test(token) && /[a-z]/i.test(token)) || (token.length >= 16 && !isOrdinary(token));
}

/** Whether a parameter of an address, or a field of a request's body, holds a secret. */
export function isSecretParameter(name: string, value: string): boolean {
  switch (secretNameOf(name)) {
    case undefined:
      return false;
    case 'token':
      return /^_?token$/i.test(name) || looksLikeToken(value);
    case 'session':
      return value.length >= 12 && looksLikeToken(value);
    case 'key':
      return value.length >= 20;
    default:
      return true;
  }
}

import { InputError } from '../core/base/errors.ts';

/** A base URL as it is used and compared. Nothing secret fits in it. */
export function parseBaseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError('The base URL must start with http:// or https://.');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      'The base URL cannot hold a user name, a password, a query or a fragment.',
    );
  }
  return `${url.origin}${url.pathname}`.replace(/\/+$/, '');
}

/** `fetch` would quote a key that cannot be a header in its error. */
export function parseApiKey(text: string): string {
  const key = text.trim();
  if (/^[!-~]*$/.test(key)) return key;
  throw new InputError('The API key holds a space or a character that no key has. Copy it again.');
}

export function parseWorkspace(text = ''): string | undefined {
  if (/^[\w-]*$/.test(text.trim())) return text.trim() || undefined;
  throw new InputError('A workspace id has only letters, digits, "_" and "-". Copy it again.');
}

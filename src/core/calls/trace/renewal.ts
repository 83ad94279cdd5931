import { tryParseJson } from '../../base/json/try-parse.ts';
import { ownValue } from '../../base/json/value.ts';
import type { Outgoing } from '../../tools/guarding.ts';

const LOGIN = /auth|token|session|login|jwt|identity/i;
const RENEWING_FIELD =
  /^(?:(?:refresh|renew)_?(?:access|auth)?_?(?:token|session)s?|token_?refresh)$/i;

/** Refusing to renew a login signs the user out. */
export function renewsLogin({
  method,
  url,
  body = '',
}: Pick<Outgoing, 'method' | 'url' | 'body'>): boolean {
  if (method !== 'POST' || !URL.canParse(url)) return false;
  const { pathname, search } = new URL(url);
  const start = body.slice(0, 2000);
  if (/grant_type\W{1,4}refresh_token/.test(search + start)) return true;
  if (RENEWING_FIELD.test(onlyFieldOfMutation(start))) return true;
  const path = pathname.replace(/^(?:\/(?:api|v\d+))*|\/+$/g, '');
  const action = path.split('/').at(-1)!;
  if (/^token$/i.test(action)) return /refresh/i.test(start) || /auth/i.test(path);
  const isRenewal =
    /^(?:(?:token|session)[-_.]?)?(?:refresh|renew)(?:[-_]?(?:access|auth)?[-_]?(?:token|session)s?)?$/i;
  return isRenewal.test(action) && (LOGIN.test(path) || path === '/refresh');
}

/** Empty unless the body is one mutation that selects one field. */
function onlyFieldOfMutation(body: string): string {
  const query = ownValue(tryParseJson(body), 'query');
  if (typeof query !== 'string') return '';
  // Without arguments and inner selections, only the mutation's own fields are left.
  let outline = query.replace(/\([^()]*\)/g, '');
  for (let depth = 0; depth < 8; depth++) outline = outline.replace(/(?<=\{[^]*)\{[^{}]*\}/g, '');
  return /^\s*mutation\s*\w*\s*\{\s*(\w+)\s*\}\s*$/.exec(outline)?.[1] ?? '';
}

import { isJsonObject, type Json } from '../base/json/value.ts';
import { openJsonText } from './known-values.ts';

const REFUSING =
  /\b(?:invalid|not (?:a |an )?(?:valid|found|allowed|supported|available|possible)|unknown|unrecogni[sz]ed|unsupported|unavailable|no such|(?:does ?n[o'’]t|do not) exist|must|required|missing|can ?not|can['’]t|could ?n[o'’]t|unable|fail(?:ed|ure)|error|rejected|refused|denied|declined|out of range|too (?:long|short|many|few|large|small)|please (?:provide|enter|specify|choose|select|try)|no(?: \w+){0,3} (?:found|match\w*|with|named|called))\b/i;

/** The fields in which a result speaks of the call itself. The others hold data. */
const SPEAKING =
  /^(?:message|msg|status|reason|result|data|text|content|structuredContent|warnings?|errors?|note|code)$/;
const DENYING = /^(?:found|valid|exists|accepted|applied|saved)$/;

const LONGEST_MESSAGE = 400;
const DEEPEST = 4;

export function soundsLikeRefusal(text: string): boolean {
  return text.length <= LONGEST_MESSAGE && REFUSING.test(text.replaceAll('_', ' '));
}

/**
 * Whether a result that counts as a success may still say no, as "No such order", `null` and
 * `{found: false}` do. That is too loose to judge an outcome by, but enough to hold back a finding.
 */
export function mayBeRefusal(result: Json | undefined, depth = 0): boolean {
  const value = result === undefined ? undefined : openJsonText(result);
  if (typeof value === 'string') return /^(?:null|false)$/.test(value) || soundsLikeRefusal(value);
  if (depth >= DEEPEST) return false;
  if (Array.isArray(value)) return depth > 0 && mayBeRefusal(value[0], depth + 1);
  if (!isJsonObject(value)) return false;
  const members = Object.entries(value);
  if (members.length === 1 && members[0]![1] === null) return true;
  return members.some(([key, held]) => {
    if (held === false) return DENYING.test(key);
    if (key === 'errors' && Array.isArray(held)) return held.length > 0;
    return SPEAKING.test(key) && mayBeRefusal(held, depth + 1);
  });
}

import { toPointer } from '../../../base/json/pointer.ts';
import type { Json, JsonObject } from '../../../base/json/value.ts';
import { nearest } from '../../../base/nearest.ts';
import type { Rule } from '../rule.ts';
import { quote } from '../../../secrets/quote.ts';

/** The annotations that the browser passes on to agents. */
export const KEPT_ANNOTATIONS = [
  'readOnlyHint',
  'untrustedContentHint',
  'consequentialHint',
  'debugging',
];

/** The annotation that was meant, by the start of what was written. */
const MEANT_BY_PREFIX = Object.entries({
  readonly: 'readOnlyHint',
  untrusted: 'untrustedContentHint',
  consequential: 'consequentialHint',
  destructive: 'consequentialHint',
  irreversible: 'consequentialHint',
  debug: 'debugging',
});

export const annotationIgnored: Rule = {
  id: 'annotation-ignored',
  recommended: 'warning',
  strict: 'warning',
  finds:
    "An annotation that the browser drops or misreads: a misspelling such as `readOnly`, MCP's " +
    '`destructiveHint` without `consequentialHint`, or a hint that is not a boolean. Other ' +
    'annotations pass.',
  why: 'Agents never get the hint, so they may ask before a lookup, or not ask before a deletion.',
  fix: 'Use `readOnlyHint`, `consequentialHint`, `untrustedContentHint` or `debugging`, with `true` or `false`.',
  checkTool({ tool: { annotations } }, report) {
    if (!annotations) return;
    for (const [hint, value] of Object.entries(annotations)) {
      const fault = faultOf(hint, value, annotations);
      if (fault) report(toPointer(['annotations', hint]), fault);
    }
  },
};

function faultOf(hint: string, value: Json, annotations: JsonObject): string | undefined {
  // An absent hint is false, so nothing is lost with a false one.
  if (!value) return undefined;
  if (KEPT_ANNOTATIONS.includes(hint)) {
    if (value === true || saysNo(value)) return undefined;
    return `${hint} is ${quote(value)}, not a boolean. The browser reads it as true.`;
  }
  const meant = meantAnnotation(hint);
  if (!meant || annotations[meant] === true) return undefined;
  return `The browser drops the annotation ${quote(hint)}. Use "${meant}".`;
}

export function saysNo(value: Json | undefined): boolean {
  return typeof value === 'string' && /^\s*(?:false|no|off|0)\s*$/i.test(value);
}

/** The annotation that the browser keeps, and for which this name probably stands. */
export function meantAnnotation(hint: string): string | undefined {
  const word = hint.toLowerCase().replace(/^is|[_-]/g, '');
  return MEANT_BY_PREFIX.find(([prefix]) => word.startsWith(prefix))?.[1] ?? typoOf(hint);
}

/** Names such as `openWorldHint` are near the kept ones only by their ending, so that is left out. */
function typoOf(hint: string): string | undefined {
  const stemOf = (name: string): string => name.replace(/hints?$/i, '');
  const stem = nearest(stemOf(hint), KEPT_ANNOTATIONS.map(stemOf));
  return KEPT_ANNOTATIONS.find((name) => stemOf(name) === stem);
}

import { ownValue, type Json } from '../../../base/json/value.ts';
import { nearest } from '../../../base/nearest.ts';
import { KEYWORDS } from '../../../tools/schema/keywords.ts';
import type { Rule } from '../rule.ts';
import { draftOf, pathOf } from '../schema/nodes.ts';
import { quote } from '../../../secrets/quote.ts';

/** Keywords from OpenAPI and HTML, for which the nearest spelling would be the wrong advice. */
const ADVICE = new Map([
  ['nullable', 'Add "null" to "type" instead.'],
  ['optional', 'A parameter is optional unless "required" lists it.'],
  ['min', 'Did you mean "minimum"?'],
  ['max', 'Did you mean "maximum"?'],
  ['desc', 'Did you mean "description"?'],
]);

export const schemaUnknownKeyword: Rule = {
  id: 'schema-unknown-keyword',
  recommended: 'error',
  strict: 'error',
  finds:
    'A keyword that JSON Schema does not have, such as `requred`. Property names, `x-` keywords ' +
    'and values in `default`, `const`, `enum` or `examples` pass.',
  why: 'Validators skip a keyword that they do not know, so the constraint is silently lost.',
  fix: 'Correct the spelling. Start a keyword of your own with `x-`.',
  checkTool({ schemas }, report) {
    for (const node of schemas) {
      for (const keyword in node.schema) {
        if (KEYWORDS.has(keyword) || keyword.startsWith('x-')) continue;
        if (keyword === 'id' && draftOf(node) === '04') continue;
        const advice = adviceOn(keyword, node.schema[keyword]);
        const message = `${quote(keyword)} is not a JSON Schema keyword.`;
        report(pathOf(node, keyword), advice ? `${message} ${advice}` : message);
      }
    }
  },
};

function adviceOn(keyword: string, value: Json | undefined): string | undefined {
  if (ADVICE.has(keyword)) return ADVICE.get(keyword);
  const meant = nearest(keyword, KEYWORDS.keys());
  const holdsSchema = meant && /^(schema|items)$/.test(KEYWORDS.get(meant)!);
  if (typeof ownValue(value, 'type') === 'string' && !holdsSchema) {
    return 'If it is a parameter, move it into "properties".';
  }
  return meant && `Did you mean "${meant}"?`;
}

import type { Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';
import { targetOf } from '../schema/relations.ts';
import { quote } from '../../../secrets/quote.ts';

export const schemaRefUnresolved: Rule = {
  id: 'schema-ref-unresolved',
  recommended: 'error',
  strict: 'error',
  finds: 'A `$ref` that does not resolve within its schema. A remote one is never fetched.',
  why: 'An agent gets this schema and nothing else, so it cannot tell what the parameter accepts.',
  fix: 'Put the definition in `$defs`, and refer to it as `#/$defs/Name`.',
  checkTool({ schemas }, report) {
    for (const node of schemas) {
      const { $ref } = node.schema;
      if (typeof $ref !== 'string' || targetOf(node) !== undefined) continue;
      const fault = $ref.startsWith('#') ? 'does not resolve' : 'points outside the schema';
      report(pathOf(node, '$ref'), `The reference ${quote($ref)} ${fault}.`);
    }
  },
};

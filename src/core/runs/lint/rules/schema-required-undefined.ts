import { isJsonObject, ownValue, type Json } from '../../../base/json/value.ts';
import { nearest } from '../../../base/nearest.ts';
import { compilePattern } from '../../../tools/schema/pattern.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';
import type { Rule } from '../rule.ts';
import { isUnder, pathOf } from '../schema/nodes.ts';
import { peersOf, targetOf } from '../schema/relations.ts';
import { quote } from '../../../secrets/quote.ts';

export const schemaRequiredUndefined: Rule = {
  id: 'schema-required-undefined',
  recommended: 'error',
  strict: 'error',
  finds: 'A required name that no `properties` defines, allowing for `allOf`, `$ref` and branches.',
  why: 'A model must send a parameter that it was told nothing about. A closed schema then refuses every call.',
  fix: 'Define the name in `properties`, or correct or remove it in `required`.',
  runsPatterns: true,
  checkTool({ schemas }, report) {
    for (const node of schemas) {
      const { required } = node.schema;
      // Under `not`, `required` forbids a name.
      if (!Array.isArray(required) || isUnder(node, 'not')) continue;
      required.forEach((name, index) => {
        if (typeof name !== 'string' || mayDefine(node, name)) return;
        const { names, loose } = definitionsAround(node);
        if (names.has(name) || loose.some((peer) => mayDefine(peer, name))) return;
        const meant = nearest(name, names);
        const hint = meant && !required.includes(meant) ? ` Did you mean ${quote(meant)}?` : '';
        const message = `${quote(name)} is required, but no "properties" defines it.`;
        report(pathOf(node, 'required', index), message + hint);
      });
    }
  },
};

const definitions = new WeakMap<SchemaNode[], { names: Set<string>; loose: SchemaNode[] }>();

/** The names that a node's peers define, and the peers that may define others. */
function definitionsAround(node: SchemaNode): { names: Set<string>; loose: SchemaNode[] } {
  const peers = peersOf(node);
  if (!definitions.has(peers)) {
    definitions.set(peers, {
      names: new Set(peers.flatMap(({ schema }) => keysOf(schema.properties))),
      loose: peers.filter(({ schema }) => schema.patternProperties ?? schema.$ref),
    });
  }
  return definitions.get(peers)!;
}

/** A broken reference or pattern gets the benefit of the doubt: other rules report those. */
function mayDefine(node: SchemaNode, name: string): boolean {
  const { properties, patternProperties, $ref } = node.schema;
  if (ownValue(properties, name) !== undefined) return true;
  if ($ref !== undefined && targetOf(node) === undefined) return true;
  return keysOf(patternProperties).some((pattern) => compilePattern(pattern)?.test(name) ?? true);
}

function keysOf(value: Json | undefined): string[] {
  return isJsonObject(value) ? Object.keys(value) : [];
}

import { groupBy } from '../../../base/group-by.ts';
import type { Json } from '../../../base/json/value.ts';
import { resolveRef } from '../../../tools/schema/refs.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';

/** Keywords whose subschemas apply to the same value as their parent. */
const IN_PLACE = new Set(
  'allOf anyOf oneOf not if then else dependentSchemas dependencies'.split(' '),
);

interface References {
  /** `null` means that it resolves to something other than a walked subschema, such as `true`. */
  targets: Map<SchemaNode, SchemaNode | null>;
  referrers: Map<unknown, SchemaNode[]>;
}

const referencesByDocument = new WeakMap<SchemaNode[], References>();
const membersByPeers = new WeakMap<SchemaNode[], Map<string, SchemaNode[]>>();
const peersByNode = new WeakMap<SchemaNode, SchemaNode[]>();

function referencesIn(document: SchemaNode[]): References {
  const known = referencesByDocument.get(document);
  if (known) return known;
  const nodes = new Map<Json, SchemaNode>(document.map((node) => [node.schema, node]));
  const targets: References['targets'] = new Map();
  for (const node of document) {
    const found = resolveRef(document[0]!.schema, node.schema);
    if (found !== undefined) targets.set(node, nodes.get(found) ?? null);
  }
  const references = { targets, referrers: groupBy(targets.keys(), (node) => targets.get(node)) };
  referencesByDocument.set(document, references);
  return references;
}

/** Where a node's `$ref` leads. `undefined`: it has none, or it leads nowhere. */
export function targetOf(node: SchemaNode): SchemaNode | null | undefined {
  return node.schema.$ref === undefined ? undefined : referencesIn(node.document).targets.get(node);
}

function childrenAt({ children }: SchemaNode, keyword: string): SchemaNode[] {
  return children.filter((child) => child.keyword === keyword);
}

/** Whether `holds` is true for every value that passes: of the node, a part, or all branches. */
export function guarantees(
  node: SchemaNode,
  holds: (node: SchemaNode) => boolean,
  known = new Map<SchemaNode, boolean>(),
): boolean {
  if (holds(node)) return true;
  if (known.has(node)) return known.get(node)!;
  known.set(node, false);
  const follows = (next: SchemaNode | null | undefined): boolean =>
    next != null && guarantees(next, holds, known);
  const guaranteed =
    follows(targetOf(node)) ||
    childrenAt(node, 'allOf').some(follows) ||
    ['anyOf', 'oneOf']
      .map((keyword) => childrenAt(node, keyword))
      .some((branches) => branches.length > 0 && branches.every(follows));
  known.set(node, guaranteed);
  return guaranteed;
}

/** Every subschema that may apply to the same value as this one, including itself. */
export function peersOf(node: SchemaNode): SchemaNode[] {
  if (node.parent && IN_PLACE.has(node.keyword)) return peersOf(node.parent);
  if (!peersByNode.has(node)) {
    // References may lead back here before the answer is known.
    peersByNode.set(node, []);
    const referrers = referencesIn(node.document).referrers.get(node) ?? [];
    peersByNode.set(
      node,
      withParts([node, ...counterpartsOf(node), ...referrers.flatMap(peersOf)]),
    );
  }
  return peersByNode.get(node)!;
}

/** The same property, or the same items, as the parent's peers describe it. */
function counterpartsOf({ parent, keyword, key }: SchemaNode): SchemaNode[] {
  if (!parent || (keyword !== 'properties' && keyword !== 'items')) return [];
  const peers = peersOf(parent);
  if (!membersByPeers.has(peers)) {
    const members = peers.flatMap(({ children }) => children);
    membersByPeers.set(
      peers,
      groupBy(members, (member) => `${member.keyword} ${member.key}`),
    );
  }
  return membersByPeers.get(peers)!.get(`${keyword} ${key}`) ?? [];
}

function withParts(nodes: SchemaNode[]): SchemaNode[] {
  const all = new Set(nodes);
  for (const node of all) {
    const target = targetOf(node);
    if (target) all.add(target);
    for (const child of node.children) if (IN_PLACE.has(child.keyword)) all.add(child);
  }
  return [...all];
}

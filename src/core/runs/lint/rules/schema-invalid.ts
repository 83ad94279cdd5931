import { messageOf } from '../../../base/errors.ts';
import { isJsonObject, type Json } from '../../../base/json/value.ts';
import { nearest } from '../../../base/nearest.ts';
import { KEYWORDS } from '../../../tools/schema/keywords.ts';
import { JSON_TYPES } from '../../../tools/schema/merged.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';
import type { ReportAt, Rule } from '../rule.ts';
import { libraryOf } from '../schema/library.ts';
import { DEMANDS } from '../schema/metaschema.ts';
import { draftOf, pathOf, typesOf } from '../schema/nodes.ts';
import { guarantees } from '../schema/relations.ts';
import { quote } from '../../../secrets/quote.ts';

export const schemaInvalid: Rule = {
  id: 'schema-invalid',
  recommended: 'error',
  strict: 'error',
  finds:
    'A schema that fails its metaschema, an input schema that is not of type `object`, or a ' +
    '`pattern` that does not compile. An absent or empty schema means no parameters, and passes.',
  why: 'A provider may refuse the whole request over one bad schema, and the page loses every tool.',
  fix: 'Give the keyword the kind of value that JSON Schema asks for, under a root of `"type": "object"`.',
  checkTool({ tool, inputs: [root], schemas }, report) {
    if (tool.problem) report('/inputSchema', tool.problem);
    for (const field of ['inputSchema', 'outputSchema'] as const) {
      const library = libraryOf(tool[field]);
      if (library)
        report(
          `/${field}`,
          `This is ${library}'s own object, not JSON Schema. Convert it, as z.toJSONSchema(z.object({…})) does, or give it to toolscope/kit.`,
        );
      if (tool[field] == null || isJsonObject(tool[field])) continue;
      report(`/${field}`, `The schema must be an object, not ${quote(tool[field])}.`);
    }
    if (root) checkRoot(root, report);
    for (const node of schemas) {
      for (const keyword in node.schema) checkKeyword(node, keyword, report);
      checkPatterns(node, report);
    }
  },
};

function checkRoot(root: SchemaNode, report: ReportAt): void {
  const { type } = root.schema;
  if (type === 'object' || Object.keys(root.schema).length === 0) return;
  if (type === undefined) {
    if (guarantees(root, isOfTypeObject)) return;
    report(pathOf(root), 'The input schema does not say "type": "object".');
  } else if (DEMANDS.type.holds(type) && !isOfTypeObject(root)) {
    report(pathOf(root, 'type'), `The input schema must be of type "object", not ${quote(type)}.`);
  }
}

function isOfTypeObject({ schema }: SchemaNode): boolean {
  return typesOf(schema)?.every((type) => type === 'object') === true;
}

function checkKeyword(node: SchemaNode, keyword: string, report: ReportAt): void {
  const value = node.schema[keyword];
  const demand = demandOn(node, keyword);
  if (!demand || value === undefined) return;
  if (!demand.holds(value)) {
    const message = `"${keyword}" must be ${demand.wanted}, not ${quote(value)}.`;
    report(pathOf(node, keyword), message + hintFor(keyword, value));
  } else if (demand.members) {
    const members = value as Record<string, Json>;
    for (const key in members) {
      if (demand.members.holds(members[key]!)) continue;
      const message = `Each member of "${keyword}" must be ${demand.members.wanted}`;
      report(pathOf(node, keyword, key), `${message}, not ${quote(members[key])}.`);
    }
  }
}

/** Where the drafts differ, a schema that names none may follow draft 7 or a later one. */
function demandOn(node: SchemaNode, keyword: string): (typeof DEMANDS)['any'] | undefined {
  const kind = KEYWORDS.get(keyword);
  if (kind === 'items' && Array.isArray(node.schema.items) && draftOf(node) !== '2020-12') {
    return DEMANDS.schemaList;
  }
  if (kind === 'number' && keyword.startsWith('exclusive') && draftOf(node) === '04') {
    return DEMANDS.boolean;
  }
  return kind && DEMANDS[kind];
}

function hintFor(keyword: string, value: Json): string {
  if (keyword === 'items' && Array.isArray(value)) return ' Draft 2020-12 calls it "prefixItems".';
  if (keyword === 'required' && typeof value === 'boolean') {
    return ' List the name in the "required" of the object around it.';
  }
  const meant = keyword === 'type' && typeof value === 'string' && nearest(value, JSON_TYPES);
  return meant ? ` Did you mean "${meant}"?` : '';
}

function checkPatterns(node: SchemaNode, report: ReportAt): void {
  const { pattern, patternProperties } = node.schema;
  const check = (source: string, ...within: string[]): void => {
    const fault = faultIn(source);
    if (!fault) return;
    report(pathOf(node, ...within), `The pattern ${quote(source)} does not compile: ${fault}.`);
  };
  if (typeof pattern === 'string') check(pattern, 'pattern');
  if (!isJsonObject(patternProperties)) return;
  for (const source in patternProperties) check(source, 'patternProperties', source);
}

/** JSON Schema suggests the `u` flag, HTML forms use `v`, and many authors test with neither. */
function faultIn(source: string): string | undefined {
  let fault: string | undefined;
  for (const flags of ['u', 'v', '']) {
    try {
      RegExp(source, flags);
      return undefined;
    } catch (error) {
      fault = messageOf(error).split(': ').at(-1)!.toLowerCase();
    }
  }
  return fault;
}

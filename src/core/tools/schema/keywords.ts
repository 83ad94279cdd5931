/** What a keyword's value must be, by the metaschemas of drafts 7, 2019-09 and 2020-12. */
const KEYWORDS_BY_KIND = {
  schema:
    'additionalProperties additionalItems contains contentSchema else if not propertyNames then ' +
    'unevaluatedItems unevaluatedProperties',
  schemaList: 'allOf anyOf oneOf prefixItems',
  schemaMap: 'properties patternProperties dependentSchemas $defs definitions',
  items: 'items',
  dependencies: 'dependencies',
  names: 'required',
  namesMap: 'dependentRequired',
  type: 'type',
  string:
    'description title format pattern contentEncoding contentMediaType $comment $dynamicRef $id ' +
    '$recursiveRef $ref $schema',
  anchor: '$anchor $dynamicAnchor',
  number: 'minimum maximum exclusiveMinimum exclusiveMaximum',
  positive: 'multipleOf',
  count:
    'minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains',
  boolean: 'deprecated readOnly uniqueItems writeOnly',
  list: 'enum examples',
  object: '$vocabulary',
  any: 'const default $recursiveAnchor',
};

export type KeywordKind = keyof typeof KEYWORDS_BY_KIND;

export const KEYWORDS: ReadonlyMap<string, KeywordKind> = new Map(
  Object.entries(KEYWORDS_BY_KIND).flatMap(([kind, keywords]) =>
    keywords.split(' ').map((keyword) => [keyword, kind as KeywordKind] as const),
  ),
);

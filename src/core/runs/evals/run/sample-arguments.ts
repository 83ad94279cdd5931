import { fieldName, type Path } from '../../../base/json/pointer.ts';
import type { Json, JsonObject } from '../../../base/json/value.ts';
import { sampleOf } from '../../../tools/schema/sample.ts';
import { stringMatching } from '../../../tools/schema/sampling/pattern.ts';
import { listOf } from '../../../tools/schema/merged.ts';
import { subschemas } from '../../../tools/schema/walk.ts';
import { isConstraint, isNumeric, patternFor, toRegExp } from '../file/constraint.ts';
import { exactText, isExactObject, toJson, type Exact, type ExactObject } from '../file/exact.ts';
import { matches } from '../judge/match-value.ts';

const BOUNDS = {
  $gt: 'exclusiveMinimum',
  $gte: 'minimum',
  $lt: 'exclusiveMaximum',
  $lte: 'maximum',
};

/**
 * Arguments that match the expected ones, and the tool's schema too wherever both can hold: what
 * the schema requires and the case leaves open is filled in. Literals are sent as they are.
 */
export function sampleArguments(expected: ExactObject | undefined, schema: JsonObject): Exact {
  const wanted = expected ?? {};
  const both = { ...schema, allOf: [...listOf(schema.allOf), asSchema(wanted, schema)] };
  return conform(wanted, sampleOf(both, { requiredOnly: true }), ['arguments']);
}

function asSchema(expected: Exact, root: JsonObject): JsonObject {
  if (isConstraint(expected)) return constraintSchema(expected, root);
  if (Array.isArray(expected)) {
    const prefixItems = expected.map((item) => asSchema(item, root));
    return { type: 'array', prefixItems, minItems: expected.length, maxItems: expected.length };
  }
  if (!isExactObject(expected)) return typeof expected === 'bigint' ? {} : { const: expected };
  const entries = Object.entries(expected).map(([key, value]) => [key, asSchema(value, root)]);
  const properties = Object.fromEntries(entries) as JsonObject;
  return { type: 'object', properties, required: Object.keys(expected) };
}

function constraintSchema(constraint: ExactObject, root: JsonObject): JsonObject {
  const { $eq, $type, $contains, $pattern } = constraint;
  if ($eq !== undefined) return { const: toJson($eq) };
  const allOf: JsonObject[] = typeof $type === 'string' ? [{ type: $type }] : [];
  for (const [operator, keyword] of Object.entries(BOUNDS)) {
    const bound = constraint[operator];
    if (isNumeric(bound)) allOf.push({ type: 'number', [keyword]: Number(bound) });
  }
  const part = typeof $contains === 'string' ? $contains : '';
  if ($contains !== undefined) {
    allOf.push({ type: 'string', pattern: patternFor(part) });
  }
  if (typeof $pattern !== 'string') return part ? { allOf, examples: [part] } : { allOf };

  const { source, flags } = toRegExp($pattern);
  // For `Bob.*Smith`, "Bob Smith" is the most readable sample, and the most likely to be accepted.
  const texts = [
    source.replace(/^\^|\$$/g, '').replace(/\.[*+]/g, ' '),
    stringMatching(source) ?? '',
  ];
  const examples = texts.flatMap((text) => [text, part, text + part, part + text]).filter(Boolean);
  // A schema's pattern has no flags, so the listed values that match only with them are named.
  const listed = flags ? listedValues(root).filter((value) => matches(constraint, value)) : [];
  const anyOf: Json[] = [{ pattern: source }, { enum: listed }];
  return {
    allOf,
    examples,
    type: 'string',
    ...(listed.length > 0 ? { anyOf } : { pattern: source }),
  };
}

function listedValues(root: JsonObject): Json[] {
  return subschemas(root).flatMap(({ schema }) => [...listOf(schema.enum), schema.const ?? null]);
}

/** Where the schema and the case disagree the case wins, and the call is then invalid. */
function conform(expected: Exact, sample: Exact | undefined, path: Path): Exact {
  if (isConstraint(expected)) return satisfy(expected, sample, path);
  if (Array.isArray(expected)) {
    const items = Array.isArray(sample) ? sample : [];
    return expected.map((item, index) => conform(item, items[index], [...path, index]));
  }
  if (!isExactObject(expected)) return expected;
  const filled = new Map(isExactObject(sample) ? Object.entries(sample) : []);
  const given = Object.entries(expected).map(([key, value]): [string, Exact] => [
    key,
    conform(value, filled.get(key), [...path, key]),
  ]);
  const rest = [...filled].filter(([key]) => !Object.hasOwn(expected, key));
  return Object.fromEntries([...given, ...rest]);
}

function satisfy(constraint: ExactObject, sample: Exact | undefined, path: Path): Exact {
  const candidates = [constraint.$eq, sample, sampleOf(constraintSchema(constraint, {}))];
  const found = candidates.find((value) => value !== undefined && matches(constraint, value));
  if (found !== undefined) return found;
  throw new Error(`No sample satisfies ${fieldName(path)}: ${exactText(constraint)}`);
}

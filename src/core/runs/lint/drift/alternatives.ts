import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { fingerprint } from '../../../tools/schema/equal.ts';
import { resolveRef } from '../../../tools/schema/refs.ts';
import { JSON_TYPES } from '../../../tools/schema/merged.ts';
import { typesOf } from '../schema/nodes.ts';

/** One way to satisfy a schema: a value of this type that meets all of these parts. */
export interface Alternative {
  type: string;
  /** Their `$ref`, `allOf`, `anyOf` and `oneOf` are already expanded. */
  parts: JsonObject[];
  /** The only values that pass, by their canonical JSON. */
  values?: Map<string, Json>;
}

const ANYTHING: Alternative[] = ['object', 'array', 'string', 'number', 'boolean', 'null'].map(
  (type) => ({ type, parts: [] }),
);

/** Branches multiply, so a small schema can expand to more than fits in memory. */
const MOST_STEPS = 1_000_000;

/** Expands the schemas of one document, so that two ways to write one thing compare equal. */
export class SchemaExpander {
  readonly #root: JsonObject;
  readonly #known = new Map<JsonObject, Alternative[]>();
  #steps = 0;

  constructor(root: JsonObject) {
    this.#root = root;
  }

  /** The ways to satisfy all of the schemas at once. */
  ofAll(schemas: Json[]): Alternative[] {
    return schemas.reduce(
      (alternatives: Alternative[], each) => this.#both(alternatives, this.#of(each)),
      ANYTHING,
    );
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS) throw new Error('it has too many combinations of branches.');
  }

  #of(schema: Json): Alternative[] {
    if (!isJsonObject(schema)) return schema === false ? [] : ANYTHING;
    const known = this.#known.get(schema);
    if (known) return known;
    // A reference back to the schema itself adds nothing to it.
    this.#known.set(schema, ANYTHING);
    const { allOf, anyOf, oneOf, $ref } = schema;
    const parts = Array.isArray(allOf) ? [...allOf] : [];
    if ($ref !== undefined) parts.push(resolveRef(this.#root, schema) ?? true);
    let alternatives = this.#both(ownAlternatives(schema), this.ofAll(parts));
    for (const branches of [anyOf, oneOf]) {
      if (!Array.isArray(branches)) continue;
      const options = branches.flatMap((branch) => this.#of(branch));
      alternatives = this.#both(alternatives, options);
    }
    this.#known.set(schema, alternatives);
    return alternatives;
  }

  #both(left: Alternative[], right: Alternative[]): Alternative[] {
    if (left === ANYTHING || right === ANYTHING) return left === ANYTHING ? right : left;
    this.spend(left.length * right.length * (left[0]?.parts.length ?? 0));
    return left.flatMap((a) => right.flatMap((b) => intersect(a, b) ?? []));
  }
}

function ownAlternatives(schema: JsonObject): Alternative[] {
  const [listed, alsoListed] = [schema.const !== undefined && [schema.const], schema.enum]
    .filter((values) => Array.isArray(values))
    .map((values) => new Map(values.map((value) => [fingerprint(value), value])));
  const named = JSON_TYPES.filter((type) => typesOf(schema)?.includes(type));
  return (named.length > 0 ? named : ANYTHING.map(({ type }) => type)).flatMap((written) => {
    // Chromium writes a whole-number field as a number that is a multiple of 1.
    const type = written === 'number' && Number.isInteger(schema.multipleOf) ? 'integer' : written;
    const parts = [schema];
    return intersect({ type, parts, values: listed }, { type, parts, values: alsoListed }) ?? [];
  });
}

function intersect(a: Alternative, b: Alternative): Alternative | undefined {
  if (!covers(a.type, b.type) && !covers(b.type, a.type)) return undefined;
  const type = a.type === 'number' ? b.type : a.type;
  const parts = [...new Set([...a.parts, ...b.parts])];
  const [fewer, more] = [a.values, b.values].filter((v) => v).sort((x, y) => x!.size - y!.size);
  if (!fewer) return { type, parts };
  const kept = [...fewer].filter(
    ([json, value]) => covers(type, typeOf(value)) && (more?.has(json) ?? true),
  );
  return kept.length > 0 ? { type, parts, values: new Map(kept) } : undefined;
}

export function covers(wide: string, narrow: string): boolean {
  return wide === narrow || (wide === 'number' && narrow === 'integer');
}

export function typeOf(value: Json): string {
  if (typeof value === 'object')
    return value === null ? 'null' : Array.isArray(value) ? 'array' : 'object';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

/** The keyword's values, from each part that has it. */
export function valuesAt({ parts }: Alternative, keyword: string): Json[] {
  return parts.map((part) => part[keyword]).filter((value) => value !== undefined);
}

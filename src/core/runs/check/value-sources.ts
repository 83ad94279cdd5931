import type { CallRecord } from '../../calls/record.ts';
import type { Json, JsonObject } from '../../base/json/value.ts';
import { KnownValues } from '../../calls/known-values.ts';
import { isIdName } from '../../tools/schema/name-words.ts';
import { subschemas } from '../../tools/schema/walk.ts';
import { argumentsSchema, type Tool } from '../../tools/tool.ts';
import type { EarlierCall } from './checked-page.ts';
import { describedValues } from './described-values.ts';
import type { Known } from './inputs/random.ts';

const MOST_NAMES = 100;
const MOST_VALUES = 20;
const MOST_EARLIER_CALLS = 3;

/** The values that tools have returned, and the writes without which they would not exist. */
export class ValueSources {
  readonly #values = new KnownValues();
  /** For each tool that is a write, its first call that succeeded. */
  readonly #writes = new Map<string, JsonObject>();

  learn(tool: Tool, args: JsonObject, { result, effect, dryRun }: CallRecord): void {
    // The ids in a preview stand for nothing.
    if (dryRun) return;
    this.#values.learn(tool.name, result);
    if (effect !== 'read' && !this.#writes.has(tool.name)) this.#writes.set(tool.name, args);
  }

  /** The values that may suit a tool's parameters, at any depth: real ones, and then described ones. */
  knownFor(tool: Tool): Known {
    const known = new Map<string, (string | number)[]>();
    for (const [name, description] of parametersIn(tool)) {
      const real = this.#values.find(tool.name, name).slice(0, MOST_VALUES);
      const values = new Set([...real.map(({ value }) => value), ...describedValues(description)]);
      if (values.size > 0) known.set(name, [...values]);
    }
    return known;
  }

  /** The writes that made the ids in these arguments, and so must come before them on a fresh page. */
  writesBehind(tool: Tool, args: JsonObject): EarlierCall[] {
    const makers = Object.entries(args).flatMap(([name, given]: [string, Json]) => {
      const found = isIdName(name) ? this.#values.find(tool.name, name) : [];
      return found.find(({ value }) => value === given)?.tool ?? [];
    });
    return [...new Set(makers)]
      .filter((name) => name !== tool.name && this.#writes.has(name))
      .slice(0, MOST_EARLIER_CALLS)
      .map((name) => ({ tool: name, arguments: this.#writes.get(name)! }));
  }
}

/** Each parameter's name and description. */
function parametersIn(tool: Tool): [string, string][] {
  const all = subschemas(argumentsSchema(tool))
    .filter(({ keyword, key }) => keyword === 'properties' && key !== 'idempotencyKey')
    .map(({ key, schema: { description } }): [string, string] => [
      String(key),
      typeof description === 'string' ? description : '',
    ]);
  return [...new Map(all)].slice(0, MOST_NAMES);
}

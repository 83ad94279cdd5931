import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { KnownValues, type KnownValue } from '../../calls/known-values.ts';
import { declaredEffect } from '../../tools/effect.ts';
import { soundsLikeRead } from '../../tools/risks.ts';
import { writeReference } from '../../tools/route.ts';
import { subschemas } from '../../tools/schema/walk.ts';
import { argumentsSchema, type Tool } from '../../tools/tool.ts';
import type { EarlierCall } from './checked-page.ts';
import { describedValues } from './described-values.ts';
import type { Known } from './inputs/random.ts';
import type { Way } from './tool-history.ts';
import { idParametersOf, mayRemove, takesId } from './tool-order.ts';

const MOST_NAMES = 100;
const MOST_VALUES = 20;
const MOST_EARLIER_CALLS = 5;

type Needs = Pick<Way, 'after' | 'references'>;

/** The values that tools have returned, and the writes without which they would not exist. */
export class ValueSources {
  #values = new KnownValues();
  /** For each write that may have made something, the calls that repeat its first success. */
  readonly #writes = new Map<string, EarlierCall[]>();

  /** One that knows the same values, and none of the writes. */
  copy(): ValueSources {
    const copy = new ValueSources();
    copy.#values = this.#values.copy();
    return copy;
  }

  learn(tool: Tool, args: JsonObject, { result, effect, dryRun }: CallRecord): void {
    // The ids in a preview stand for nothing.
    if (dryRun) return;
    if (effect === 'read' || (!declaredEffect(tool) && soundsLikeRead(tool)))
      return this.#values.learn(tool.name, result);
    if (mayRemove(tool)) {
      for (const { name } of idParametersOf(tool)) this.#values.forget(args[name]);
      return;
    }
    if (!this.#writes.has(tool.name)) {
      const { after, references } = this.needsOf(tool, args);
      this.#writes.set(tool.name, [
        ...after,
        { tool: tool.name, arguments: { ...args, ...references } },
      ]);
    }
    const given: unknown[] = Object.values(args);
    // A tool that changes a record answers with it, and has not made it for that.
    const makes = idParametersOf(tool).length === 0;
    this.#values.learn(tool.name, result, (value) => makes && !given.includes(value));
  }

  /** The values that may suit a tool's parameters, at any depth: real ones, and then described ones. */
  knownFor(tool: Tool): Known {
    const known = new Map<string, (string | number)[]>();
    const taken = new Set<string | number | undefined>();
    for (const [name, description] of parametersIn(tool)) {
      const real = this.#find(tool, name, description).map(({ value }) => value);
      // Two ends of a link must differ.
      if (takesId(name, description) && taken.has(real[0])) real.push(...real.splice(0, 1));
      if (takesId(name, description)) taken.add(real[0]);
      const values = new Set([...real, ...describedValues(description)]);
      if (values.size > 0) known.set(name, [...values]);
    }
    return known;
  }

  /**
   * The writes that made the ids in these arguments, and so must come before them on a new page.
   * With `needsOthers`, the tool failed until other writes had been made, so those come first too.
   */
  needsOf(tool: Tool, args: JsonObject, needsOthers = false): Needs {
    const makers = new Set(needsOthers ? this.#writes.keys() : []);
    const references: JsonObject = {};
    for (const [name, description] of parametersIn(tool)) {
      if (!takesId(name, description)) continue;
      const sources = this.#find(tool, name, description);
      const source = sources.find(
        (each) =>
          each.value === args[name] && each.tool !== tool.name && this.#writes.has(each.tool),
      );
      if (source) references[name] = writeReference(source);
      // The caller of the earlier write may have chosen the id.
      const chooser = [...this.#writes].find(
        ([, calls]) => name in args && calls.at(-1)!.arguments[name] === args[name],
      );
      const isFromRead = sources.some(({ value }) => value === args[name]);
      const maker = source?.tool ?? (isFromRead ? undefined : chooser?.[0]);
      if (maker) makers.add(maker);
    }
    makers.delete(tool.name);
    const calls = new Map(
      [...makers].flatMap((name) => this.#writes.get(name)!).map((call) => [call.tool, call]),
    );
    return calls.size > MOST_EARLIER_CALLS && needsOthers
      ? this.needsOf(tool, args)
      : { after: [...calls.values()], references };
  }

  #find(tool: Tool, name: string, description: string): KnownValue[] {
    const found = this.#values.find(tool.name, name);
    const isVague = found.length === 0 && takesId(name, description);
    return (isVague ? this.#values.find(tool.name, 'id') : found).slice(0, MOST_VALUES);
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

import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import { fingerprint } from './equal.ts';
import { isIdName } from './name-words.ts';

/** The config's `inputs`: by tool, arguments that the user knows to be safe to write to. */
export type GivenInputs = Readonly<Record<string, readonly JsonObject[]>>;

export function inputsFor(given: GivenInputs | undefined, tool: string): readonly JsonObject[] {
  return given && Object.hasOwn(given, tool) ? given[tool]! : [];
}

/**
 * Made-up arguments with the values of one given input, and with no id that it lacks. Every given
 * value is kept, since a name such as `ticket` or `email` picks a record as an id does.
 */
export function withGivenIds(args: JsonObject, inputs: readonly JsonObject[]): JsonObject {
  const isKept = (input: JsonObject): boolean =>
    fingerprint({ ...args, ...input }) === fingerprint(args);
  const input = inputs.find(isKept) ?? inputs[0];
  if (!input) return args;
  const free = Object.entries(args).filter(([name, value]) => !holdsId(name, value));
  return { ...Object.fromEntries(free), ...input };
}

function holdsId(name: string, value: Json): boolean {
  if (name !== 'idempotencyKey' && isIdName(name)) return true;
  if (Array.isArray(value)) return value.some((item) => holdsId('', item));
  return isJsonObject(value) && Object.entries(value).some((entry) => holdsId(...entry));
}

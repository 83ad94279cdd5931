import { withFreshKey } from '../../calls/conventions.ts';
import { shortHash } from '../../calls/schema-hash.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { ToolDescriptor } from '../../tools/tool.ts';

/** A seed of its own for each name, so that adding a tool does not change the inputs of the others. */
export function seedFor(seed: number, name: string): number {
  return Number.parseInt(shortHash(`${seed} ${name}`), 16);
}

/**
 * Gives the arguments an `idempotencyKey` that depends only on `name`. The check never sends it, so
 * a finding is the same in each run, and its key is still unused when the user repeats the call.
 */
export function withStandInKey(tool: ToolDescriptor, args: JsonObject, name: string): JsonObject {
  const key = `${shortHash(name)}-0000-4000-8000-0000${shortHash(`key ${name}`)}`;
  return withFreshKey(tool, args, key) as JsonObject;
}

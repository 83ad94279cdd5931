import { withFreshKey } from '../calls/conventions.ts';
import type { JsonObject } from '../json/value.ts';
import type { ToolDescriptor } from '../tools/tool.ts';

/** A seed of its own for each name, so that adding a tool does not change the inputs of the others. */
export function seedFor(seed: number, name: string): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/**
 * Gives the arguments an `idempotencyKey` that depends only on `name`. The check never sends it, so
 * a finding is the same in each run, and its key is still unused when the user repeats the call.
 */
export function withStandInKey(tool: ToolDescriptor, args: JsonObject, name: string): JsonObject {
  const digits = (seed: number): string => seedFor(seed, name).toString(16).padStart(8, '0');
  const key = `${digits(1)}-0000-4000-8000-0000${digits(2)}`;
  return withFreshKey(tool, args, key) as JsonObject;
}

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** Something wrong with a value, at a JSON Pointer into it. The empty pointer is the whole value. */
export interface Problem {
  pointer: string;
  message: string;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key that came from outside, so that `constructor` or `__proto__` is only a name. */
export function ownValue(object: Json | undefined, key: string): Json | undefined {
  return isJsonObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

export function nestsDeeperThan(value: Json, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth === 0) return true;
  const children = Object.values(value);
  // A plain loop, because this runs over every descriptor before the code is optimised.
  for (let index = 0; index < children.length; index++) {
    const child = children[index]!;
    if (typeof child === 'object' && nestsDeeperThan(child, depth - 1)) return true;
  }
  return false;
}

export function describeProblem({ pointer, message }: Problem): string {
  return pointer ? `${pointer}: ${message}` : message;
}

/** A deep copy of the value, as it would arrive through JSON. Throws on a cycle. */
export function jsonCopy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value) ?? 'null') as Value;
}

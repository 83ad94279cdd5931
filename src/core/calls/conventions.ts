import { isJsonObject, ownValue, type Json } from '../base/json/value.ts';
import { parameterOf, mergePossible } from '../tools/schema/parameters.ts';
import { boundOf } from '../tools/schema/merged.ts';
import type { ToolDescriptor } from '../tools/tool.ts';

/** A tool can be previewed if every call may give `dryRun`. A branch without it would really act. */
export function hasDryRun(tool: ToolDescriptor): boolean {
  return parameterOf(tool, 'dryRun')?.inEveryBranch === true;
}

export function asDryRun(args: Json): Json {
  return isJsonObject(args) ? { ...args, dryRun: true } : args;
}

/** Whether the arguments have an `idempotencyKey`, and the tool declares one. */
export function hasKey(tool: ToolDescriptor, args: Json): boolean {
  return ownValue(args, 'idempotencyKey') != null && !!parameterOf(tool, 'idempotencyKey');
}

/** Gives the arguments a new `idempotencyKey`, if the tool takes one. */
export function withFreshKey(
  tool: ToolDescriptor,
  args: Json,
  fresh: string = crypto.randomUUID(),
): Json {
  const parameter = parameterOf(tool, 'idempotencyKey');
  if (!parameter || !isJsonObject(args)) return args;
  // Where only some branches take a key, adding one could make a valid call invalid.
  if (!parameter.inEveryBranch && !hasKey(tool, args)) return args;
  const merged = mergePossible(tool, parameter.schemas);
  const [min, max] = [boundOf(merged, 'minLength'), boundOf(merged, 'maxLength')];
  let key = fresh.padEnd(Math.min(min, 1024), fresh);
  if (max < key.length) key = key.replaceAll('-', '').slice(0, max);
  return { ...args, idempotencyKey: key };
}

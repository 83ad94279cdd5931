import { isJsonObject, ownValue, type Json } from '../json/value.ts';
import { parameterSchema, type ToolDescriptor } from '../tools/tool.ts';

/** A tool with a `dryRun` parameter can be previewed. */
export function hasDryRun(tool: ToolDescriptor): boolean {
  return parameterSchema(tool, 'dryRun') !== undefined;
}

export function asDryRun(args: Json): Json {
  return isJsonObject(args) ? { ...args, dryRun: true } : args;
}

/** Gives the arguments a new `idempotencyKey`, if the tool takes one. */
export function withFreshKey(tool: ToolDescriptor, args: Json): Json {
  const schema = parameterSchema(tool, 'idempotencyKey');
  if (schema === undefined || !isJsonObject(args)) return args;
  const [min, max] = [ownValue(schema, 'minLength'), ownValue(schema, 'maxLength')];
  let key: string = crypto.randomUUID();
  if (typeof min === 'number') key = key.padEnd(Math.min(min, 1024), key);
  if (typeof max === 'number' && max < key.length) key = key.replaceAll('-', '').slice(0, max);
  return { ...args, idempotencyKey: key };
}

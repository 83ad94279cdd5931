import { isJsonObject } from '../base/json/value.ts';
import { possibleSchemas } from '../tools/schema/possible.ts';
import { subschemas } from '../tools/schema/walk.ts';
import { splitPasswords } from './arguments.ts';
import { isPasswordSchema, type SecretHints } from './fields.ts';
import { isPasswordName } from './names.ts';

/** A name and its colon, in any kind of quotes or in none. */
const NAME = /(?<![\p{L}\d_$-])([\p{L}\d_$-]{1,64})(?:\\?["'”’`]\s*[:=]?|\s*[:=])\s*/gu;
/** A quoted value, which may be cut off, or a bare one. */
const VALUE =
  /[[\s]{0,8}(?:\\"([^"]{1,4096})\\"|"((?:[^"\\\n]|\\.){1,4096})|['“‘`]([^'”’`\n]{1,4096})|([^\s,{}[\]"]{1,4096}))/y;

export interface BrokenArguments {
  secrets: string[];
  /** Nothing tells where a secret ends in broken JSON, so only this much of its start is safe. */
  safeLength: number;
}

/** Looks for secrets in arguments that a model wrote and that do not parse. */
export function readBrokenJson(tool: SecretHints, text: string): BrokenArguments {
  const schemas = subschemas(tool.inputSchema ?? {}).map(({ schema }) => schema);
  const marked = new Set(tool.form?.passwords);
  for (const { properties } of schemas.filter(isJsonObject)) {
    for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
      if (possibleSchemas(tool.inputSchema, [schema]).some(isPasswordSchema)) marked.add(name);
    }
  }
  const isSecret = (name: string): boolean =>
    marked.has(name) ||
    (isPasswordName(name) && splitPasswords(tool, { [name]: 'text' }).passwords.length > 0);

  const secrets: string[] = [];
  let firstValue: number | undefined;
  let readUpTo = 0;
  for (const { 0: whole, 1: name, index } of text.matchAll(NAME)) {
    if (index < readUpTo || !isSecret(name!)) continue;
    VALUE.lastIndex = index + whole.length;
    firstValue ??= VALUE.lastIndex;
    const value = VALUE.exec(text)?.slice(1).find(Boolean);
    readUpTo = VALUE.lastIndex;
    // An unclosed string runs on into the punctuation after it.
    if (value) secrets.push(value, value.replace(/[\s,}\]]{1,8}$/, ''));
  }
  const mayHideOne = marked.size > 0 || schemas.some(isPasswordSchema);
  return { secrets, safeLength: firstValue ?? (mayHideOne ? 0 : text.length) };
}

import { InputError, messageOf } from '../errors.ts';
import { parseJson, type ParsedJson } from './parse.ts';

/** The one place where a user's file becomes text. */
export function decodeFile(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(
      `${name} is not UTF-8 text. Save it as UTF-8 (Windows PowerShell's > writes UTF-16: ` +
        'use Out-File -Encoding utf8).',
    );
  }
}

export function parseJsonFile(bytes: Uint8Array, name: string): ParsedJson {
  return parseJsonText(decodeFile(bytes, name), name);
}

export function parseJsonText(text: string, name: string): ParsedJson {
  if (text.trim() === '') throw new InputError(`${name} is empty.`);
  try {
    return parseJson(text, { lenient: true });
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

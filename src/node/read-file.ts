import { createReadStream } from 'node:fs';
import { InputError } from '../core/base/errors.ts';
import { decodeFile, parseJsonText } from '../core/base/json/file.ts';
import type { ParsedJson } from '../core/base/json/parse.ts';
import { LIMITS } from '../core/base/limits.ts';
import { describeFileError } from './file-error.ts';

const nameOf = (path: string): string => (path === '-' ? 'stdin' : path);

export async function readJsonFile(path: string): Promise<ParsedJson> {
  return parseJsonText(await readTextFile(path), nameOf(path));
}

/** Reads a file that the user named. `-` is stdin. */
export async function readTextFile(path: string): Promise<string> {
  const name = nameOf(path);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const stream =
      path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.fileSize) throw new Error('it is larger than the limit of 64 MB');
      chunks.push(chunk);
    }
  } catch (error) {
    throw new InputError(`Cannot read ${name}: ${describeFileError(error)}.`);
  }
  return decodeFile(Buffer.concat(chunks), name);
}

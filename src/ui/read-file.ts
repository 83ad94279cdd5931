import { InputError } from '../core/base/errors.ts';
import { parseJsonFile } from '../core/base/json/file.ts';
import type { Json } from '../core/base/json/value.ts';
import { LIMITS } from '../core/base/limits.ts';

export async function readJsonFile(file: File): Promise<Json> {
  if (file.size > LIMITS.fileSize)
    throw new InputError(`${file.name} is larger than the limit of 64 MB.`);
  return parseJsonFile(new Uint8Array(await file.arrayBuffer()), file.name).value;
}

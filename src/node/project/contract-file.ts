import { existsSync, readFileSync } from 'node:fs';
import type { Contract } from '../../core/runs/contract/contract.ts';
import { tryParseJson } from '../../core/base/json/try-parse.ts';
import { fileText } from '../../core/secrets/file-text.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { writeWhole } from '../write-file.ts';

/** False if the file already says the same, however it is laid out. */
export function updateContract(masker: Masker, path: string, contract: Contract): boolean {
  const saved = existsSync(path) ? tryParseJson(readFileSync(path, 'utf8')) : undefined;
  if (JSON.stringify(saved) === JSON.stringify(contract)) return false;
  writeWhole(path, fileText(masker, contract));
  return true;
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { toContract, type Contract } from '../core/contract/contract.ts';
import { InputError, messageOf } from '../core/errors.ts';
import { tryParseJson } from '../core/json/try-parse.ts';
import type { JsonObject } from '../core/json/value.ts';
import type { Gap } from '../core/tools/gaps.ts';
import type { Step } from '../core/tools/route.ts';
import type { RoutePart } from '../core/tools/tools-file.ts';
import { commandMasker, masker } from './masker.ts';

/** A contract is committed, so no credential may be in it. */
export function maskedContract(parts: readonly RoutePart[], gaps: Gap[] = []): Contract {
  const maskStep = ({ tool, arguments: args }: Step): Step => ({
    tool,
    arguments: args && (commandMasker.arguments({}, args) as JsonObject),
  });
  const routes = parts.map((part) => ({ ...part, after: part.after?.map(maskStep) }));
  return masker.value(toContract(routes, commandMasker.value(gaps)));
}

export function fileText(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

/** False if the file already says the same, however it is laid out. */
export function updateContract(path: string, contract: Contract): boolean {
  try {
    const saved = existsSync(path) ? tryParseJson(readFileSync(path, 'utf8')) : undefined;
    if (JSON.stringify(saved) === JSON.stringify(contract)) return false;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, fileText(contract));
    return true;
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

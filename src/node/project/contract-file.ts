import { existsSync, readFileSync } from 'node:fs';
import {
  toContract,
  withoutSecretQuery,
  type Contract,
} from '../../core/runs/contract/contract.ts';
import { tryParseJson } from '../../core/base/json/try-parse.ts';
import type { JsonObject } from '../../core/base/json/value.ts';
import { fileText } from '../../core/secrets/file-text.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import type { Gap } from '../../core/tools/gaps.ts';
import type { Step } from '../../core/tools/route.ts';
import type { RoutePart } from '../../core/tools/tools-file.ts';
import { writeWhole } from '../write-file.ts';

/** A contract is committed, so no credential may be in it. */
export function maskedContract(
  masker: Masker,
  parts: readonly RoutePart[],
  gaps: Gap[] = [],
): Contract {
  const maskStep = ({ arguments: args, ...step }: Step): Step => ({
    ...step,
    arguments: args && (masker.arguments({}, args) as JsonObject),
  });
  for (const tool of parts.flatMap(({ tools }) => tools)) masker.learnTool(tool);
  const routes = parts.map((part) => ({
    ...withoutSecretQuery(part, masker),
    after: part.after?.map(maskStep),
  }));
  return masker.unscoped().value(toContract(routes, masker.value(gaps)));
}

/** False if the file already says the same, however it is laid out. */
export function updateContract(masker: Masker, path: string, contract: Contract): boolean {
  const saved = existsSync(path) ? tryParseJson(readFileSync(path, 'utf8')) : undefined;
  if (JSON.stringify(saved) === JSON.stringify(contract)) return false;
  writeWhole(path, fileText(masker, contract));
  return true;
}

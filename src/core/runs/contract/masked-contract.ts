import type { JsonObject } from '../../base/json/value.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Step } from '../../tools/route.ts';
import type { RoutePart } from '../../tools/tools-file.ts';
import { toContract, withoutSecretQuery, type Contract } from './contract.ts';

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

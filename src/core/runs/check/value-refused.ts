import { failedRequests } from '../../calls/trace/failures.ts';
import { quote, shortList } from '../../secrets/quote.ts';
import type { Json } from '../../base/json/value.ts';
import { isEqual } from '../../tools/schema/equal.ts';
import { enumsOf } from '../../tools/schema/merged.ts';
import { mergePossible, parametersOf } from '../../tools/schema/parameters.ts';
import type { Tool } from '../../tools/tool.ts';
import { outputMismatch } from './rules/results.ts';
import { failureEvidence, throws } from './rules/failures.ts';
import { valueRefused } from './rules/sequences.ts';
import type { Trials } from './trials.ts';

/** The top-level parameters that list their values. */
export function listedValuesOf(tool: Tool): { name: string; listed: Json[] }[] {
  return parametersOf(tool)
    .map(({ name, schemas }) => ({ name, listed: enumsOf(mergePossible(tool, schemas)).flat() }))
    .filter(({ listed }) => listed.length > 1);
}

/** Looks among a tool's valid calls for a listed value that always failed, and tries that once more. */
export async function findRefusedValue(trials: Trials): Promise<void> {
  const { tool, outcomes, success, history } = trials;
  if (!success) return;
  for (const { name, listed } of listedValuesOf(tool)) {
    const callsWith = (value: Json): typeof outcomes =>
      outcomes.filter(({ args }) => isEqual(args[name] ?? null, value));
    const worked = listed.filter((value) =>
      callsWith(value).some(({ hasSucceeded }) => hasSucceeded),
    );
    const refused = listed.find((value) => callsWith(value).length > 0 && !worked.includes(value));
    if (refused === undefined || worked.length === 0 || trials.caller.callsLeft < 2) continue;
    // An id or a code may have been used up, so a sibling must still work afterwards.
    const withValue = (value: Json): typeof success.args => ({ ...success.args, [name]: value });
    if (!trials.inputs.isAllowed(withValue(refused))) continue;
    const attempt = await trials.send(withValue(refused));
    const failed = failedRequests(attempt.record.trace);
    if (attempt.record.outcome === 'ok' && failed.length === 0) continue;
    // A crash, or a result of the wrong shape, is the better finding of the same fault.
    if ([throws, outputMismatch].some((rule) => rule.judge(attempt)?.severity === 'error'))
      continue;
    if (!trials.isSuccess(await trials.send(withValue(worked.at(-1)!)))) continue;

    const thrown = history.cases.get(throws);
    if (
      thrown?.observation.severity === 'warning' &&
      isEqual(thrown.attempt.args[name] ?? null, refused)
    )
      history.cases.delete(throws);
    const message = `It always fails with ${quote(refused)} as "${name}", which its schema lists.`;
    const evidence = [
      `It succeeds with ${shortList(worked.map(quote))}`,
      ...failureEvidence(failed),
    ];
    return trials.report(valueRefused, { severity: 'warning', message, evidence }, attempt);
  }
}

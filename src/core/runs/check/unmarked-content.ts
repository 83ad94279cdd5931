import { shortHash } from '../../calls/schema-hash.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { isPasswordName } from '../../secrets/names.ts';
import { patternsOf } from '../../tools/schema/fits.ts';
import { boundOf, enumsOf, textOf } from '../../tools/schema/merged.ts';
import { mergePossible, parametersOf } from '../../tools/schema/parameters.ts';
import { unmarkedContent } from './rules/sequences.ts';
import { hasLasted } from './stale-page.ts';
import { takesId } from './tool-order.ts';
import type { Trials } from './trials.ts';

/** Stores a word through one tool, and looks for it in the answers of the tools that only read. */
export async function findUnmarkedContent(
  writer: Trials,
  readers: readonly Trials[],
): Promise<void> {
  const { tool, success, caller } = writer;
  const unmarked = readers.filter(
    (each) =>
      each !== writer &&
      each.tool.annotations?.untrustedContentHint !== true &&
      !each.history.cases.has(unmarkedContent),
  );
  if (!success || !hasLasted(success) || unmarked.length === 0 || caller.callsLeft === 0) return;
  const word = `note${shortHash(tool.name).slice(0, 5)}`;
  const parameter = parametersOf(tool).find(({ name, schemas }) => {
    const merged = mergePossible(tool, schemas);
    const isBound =
      enumsOf(merged).length + patternsOf(merged).length > 0 || textOf(merged, 'format');
    const fits =
      boundOf(merged, 'minLength') <= word.length && word.length <= boundOf(merged, 'maxLength');
    const isOwnText =
      name !== 'idempotencyKey' &&
      !takesId(name, textOf(merged, 'description')) &&
      !isPasswordName(name);
    return typeof success.args[name] === 'string' && isOwnText && !isBound && fits;
  });
  const args = parameter && { ...success.args, [parameter.name]: word };
  const written = args && (await writer.attempt(writer.forget(args)));
  if (!written || !writer.isSuccess(written)) return;

  const way = writer.wayTo(written);
  const after = [...way.after, { tool: tool.name, arguments: { ...args, ...way.references } }];
  for (const reader of unmarked) {
    if (reader.caller.callsLeft === 0 || !writer.context.page.find(reader.tool)) continue;
    // The record that was just written to, or else the one that was just made.
    const [likely] = await reader.inputs.likely();
    const ids = Object.entries(args).filter(([name]) => name in likely! && takesId(name));
    const asked: JsonObject = { ...likely, ...Object.fromEntries(ids) };
    if (JSON.stringify(asked).includes(word) || !reader.inputs.isAllowed(asked)) continue;
    const attempt = await reader.send(asked);
    if (!attempt.record.result?.includes(word)) continue;
    const message = 'It returns text that users can write, and has no untrustedContentHint.';
    const evidence = [`"${word}" went in as the ${parameter!.name} of ${tool.name}, and came back`];
    const { references } = reader.wayTo(attempt);
    const isMadeBy = ({ tool: name }: (typeof after)[number]): boolean =>
      JSON.stringify(references).includes(`"${name}#`);
    reader.report(unmarkedContent, { severity: 'warning', message, evidence }, attempt, {
      ...way,
      after,
      references: after.some(isMadeBy) ? references : {},
    });
  }
}

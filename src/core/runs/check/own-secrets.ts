import type { JsonObject } from '../../base/json/value.ts';
import { clip } from '../../base/text.ts';
import { Masker } from '../../secrets/masker.ts';
import type { Tool } from '../../tools/tool.ts';

/** A made-up password is often an ordinary word, so it is masked only in what its own call said. */
export function withoutOwnSecrets<T>(tool: Tool, args: JsonObject, said: T): T {
  const own = new Masker().scope();
  own.learnArguments(tool, args);
  return own.value(said);
}

/** The start of a call's answer, without the credentials that it was given or that it returned. */
export function withoutResultSecrets(
  tool: Tool,
  args: JsonObject,
  answer: string | undefined,
  longest: number,
): string | undefined {
  if (answer === undefined) return undefined;
  const own = new Masker().scope();
  own.learnArguments(tool, args);
  own.learnResult(answer);
  return clip(own.text(clip(answer, 10 * longest)), longest);
}

import type { JsonObject } from '../../base/json/value.ts';
import { Masker } from '../../secrets/masker.ts';
import type { Tool } from '../../tools/tool.ts';

/** A made-up password is often an ordinary word, so it is masked only in what its own call said. */
export function withoutOwnSecrets<T>(tool: Tool, args: JsonObject, said: T): T {
  const own = new Masker().scope();
  own.learnArguments(tool, args);
  return own.value(said);
}

import type { Json } from './value.ts';

/** For text that may or may not be JSON, such as a result. `undefined` means that it is not. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

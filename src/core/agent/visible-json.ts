import type { Json } from '../base/json/value.ts';
import { jsonEscape } from '../base/text.ts';

/** Formats arguments for approval, and escapes characters that could hide or reorder text. */
export function visibleJson(args: Json): string {
  return JSON.stringify(args, null, 2).replace(/[\u007f-\u009f\u2028\u2029\p{Cf}]/gu, jsonEscape);
}

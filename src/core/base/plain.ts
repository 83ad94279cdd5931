import type { createColors } from 'picocolors';

export type Colors = ReturnType<typeof createColors>;

/** Makes outside text safe for a terminal: of its control characters, only line breaks and tabs stay. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '');
}

/** As `plain`, for text that must not start a line of its own. */
export function plainLine(text: string): string {
  return plain(text.replace(/[\n\r\t\u2028\u2029]+/g, ' '));
}

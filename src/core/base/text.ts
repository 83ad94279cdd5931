import { LIMITS } from './limits.ts';

/** "1 tool", "5,000 tools". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // Not toLocaleString, whose first use costs a quarter of a short command's time.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${Number((ms / 1000).toFixed(1))} s`;
  return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
}

/** Truncates text to at most `size` characters, including the ellipsis. */
export function clip(text: string, size: number = LIMITS.errorSize): string {
  if (text.length <= size) return text;
  // The cut must not leave half of a surrogate pair.
  return `${text.slice(0, size - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A character as the escapes that JSON has for it: one for each UTF-16 unit. */
export function jsonEscape(char: string): string {
  return char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

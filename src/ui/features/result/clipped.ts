import { count } from '../../../core/base/text.ts';

const MAX_LENGTH = 4000;

/** A page decides how long its messages are. */
export function clipped(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  return `${text.slice(0, MAX_LENGTH)}… (${count(text.length - MAX_LENGTH, 'more character')})`;
}

import { stringify as stringifySafely } from 'safe-stable-stringify';
import { LIMITS } from '../core/limits.ts';
import type { Execution, ThrownError } from '../core/tools/host.ts';
import { stringify } from './builtins.ts';
import { isObject } from './intercept.ts';

export function clip(text: string, size: number = LIMITS.errorSize): string {
  return text.length > size ? `${text.slice(0, size - 1)}…` : text;
}

/** Any value as text, with stand-ins for what JSON cannot carry. */
function sketch(value: unknown): string {
  const label = (_key: string, part: unknown): unknown =>
    typeof part === 'bigint' ? `[BigInt ${part}]` : part;
  try {
    return isObject(value) ? String(stringifySafely(value, label)) : String(value);
  } catch {
    return '[unreadable]';
  }
}

/** Whatever was thrown: an error of any frame, a string, or anything else. */
export function describeThrown(thrown: unknown): ThrownError {
  if (!isObject(thrown) || typeof thrown.message !== 'string') {
    return { name: `Thrown ${typeof thrown}`, message: clip(sketch(thrown)) };
  }
  const { name, message, stack } = thrown;
  return {
    name: typeof name === 'string' ? clip(name) : 'Error',
    message: clip(message),
    stack: typeof stack === 'string' ? clip(linesWithoutProbe(stack).join('\n')) : undefined,
  };
}

export function errorLine(thrown: unknown): string {
  const { name, message } = describeThrown(thrown);
  return clip(`${name}: ${message}`);
}

/** The probe's own frames: an extension's file, or the nameless script that the CLI injects. */
const PROBE_FRAME = /^\s+at (?:[^(]*\()?(?:chrome-extension:|toolscope:)/;

function linesWithoutProbe(stack: string): string[] {
  return stack.split('\n').filter((line) => !PROBE_FRAME.test(line));
}

/** `url:line:column` of the page's code at the top of a stack. */
export function placeOf({ stack }: Error): string | undefined {
  for (const frame of typeof stack === 'string' ? linesWithoutProbe(clip(stack)) : []) {
    const place = frame.slice(Math.max(frame.lastIndexOf('('), frame.lastIndexOf(' ')) + 1);
    if (/:\d+:\d+\)?$/.test(place)) return place.replace(/\)$/, '');
  }
  return undefined;
}

export function threw(thrown: unknown): Execution {
  return { kind: 'threw', error: describeThrown(thrown) };
}

/** A returned value as the text that the browser makes of it. */
export function returned(value: unknown): Execution {
  let text: string;
  try {
    text = isObject(value) || typeof value === 'function' ? `${stringify(value)}` : String(value);
  } catch (error) {
    const note = `The tool ran, and returned what JSON cannot carry: ${clip(sketch(value), 2000)}`;
    return { kind: 'threw', error: { ...describeThrown(error), stack: undefined }, note };
  }
  if (text.length <= LIMITS.resultSize) return { kind: 'returned', text };
  const left = (text.length - LIMITS.resultSize).toLocaleString('en-US');
  const note = `The result is past the limit of 32 MB: its last ${left} characters were left out.`;
  return { kind: 'returned', text: text.slice(0, LIMITS.resultSize), note };
}

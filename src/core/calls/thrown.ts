import { tryParseJson } from '../base/json/try-parse.ts';
import type { JsonObject } from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import type { ThrownError } from '../tools/host.ts';
import { clip } from '../base/text.ts';

const OWN_PARTS = ['name', 'message', 'stack', 'cause', 'errors'];
const FIELD_SIZE = 2000;

const SKETCH = { depth: 10, objects: 1000 };

/** Any value as text, with stand-ins for what JSON cannot carry. A library would leave a global in the page. */
export function sketch(value: unknown): string {
  const ancestors: unknown[] = [];
  let objects = 0;
  function label(this: unknown, _key: string, part: unknown): unknown {
    if (typeof part === 'bigint') return `[BigInt ${part}]`;
    if (typeof part !== 'object' || part === null) return part;
    ancestors.length = ancestors.indexOf(this) + 1;
    if (ancestors.includes(part)) return '[Circular]';
    if (ancestors.push(part) > SKETCH.depth || ++objects > SKETCH.objects) return '[Object]';
    return part;
  }
  try {
    return String(typeof value === 'object' ? JSON.stringify(value, label) : (value as string));
  } catch {
    return '[unreadable]';
  }
}

/** Whatever was thrown, with its causes, inner errors and own fields, as plain data. */
export function describeThrown(thrown: unknown): ThrownError {
  const seen = new Set<unknown>();

  function describe(value: unknown, depth: number): ThrownError {
    const error = Object(value) as Record<string, unknown>;
    // A response has no fields of its own to show.
    if (value instanceof Response) {
      const message = [value.status, value.statusText, value.url && `from ${value.url}`];
      return { name: 'Thrown Response', message: clip(message.filter(Boolean).join(' ')) };
    }
    if (typeof value !== 'object' || typeof error.message !== 'string') {
      return { name: `Thrown ${typeof value}`, message: clip(sketch(value)) };
    }
    seen.add(value);
    const inner = (part: unknown): ThrownError[] =>
      depth < LIMITS.errorDepth && seen.size < LIMITS.errorParts && !seen.has(part)
        ? [describe(part, depth + 1)]
        : [];
    const { name, message, stack, cause, errors } = error;
    return {
      name: typeof name === 'string' ? clip(name) : 'Error',
      message: clip(message),
      stack: typeof stack === 'string' ? clip(linesWithoutProbe(stack).join('\n')) : undefined,
      cause: cause == null ? undefined : inner(cause)[0],
      errors: Array.isArray(errors) ? errors.slice(0, LIMITS.errorParts).flatMap(inner) : undefined,
      fields: fieldsOf(error),
    };
  }

  try {
    return describe(thrown, 0);
  } catch {
    return { name: 'Error', message: 'What was thrown cannot be read: one of its getters throws.' };
  }
}

function fieldsOf(error: Record<string, unknown>): JsonObject | undefined {
  const names = Object.keys(error).filter(
    (name) => !OWN_PARTS.includes(name) || (name === 'errors' && !Array.isArray(error.errors)),
  );
  const fields = names.slice(0, LIMITS.errorParts).flatMap((name) => {
    const value = error[name];
    if (value === undefined || typeof value === 'function') return [];
    const text = clip(sketch(value), FIELD_SIZE);
    const isText = typeof value === 'string' || typeof value === 'bigint';
    return [
      [clip(name, 200), isText ? text : (tryParseJson(text) ?? (value === null ? null : text))],
    ];
  });
  return fields.length > 0 ? (Object.fromEntries(fields) as JsonObject) : undefined;
}

/** The probe's own frames: an extension's file, or the script that the CLI injects. */
const PROBE_FRAME = /^\s+at (?:[^(]*\()?(?:chrome-extension:|toolscope:)/;

export function linesWithoutProbe(stack: string): string[] {
  return stack.split('\n').filter((line) => !PROBE_FRAME.test(line));
}

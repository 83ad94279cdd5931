/**
 * A schema's regular expression, or `undefined` if it is none. Authors write `\_` and `\-`, which
 * Unicode mode refuses, so that mode is not insisted on. Running it may never finish.
 */
export function compilePattern(source: string): RegExp | undefined {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(source, flags);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Chromium describes time, month, week and colour inputs by a regular expression in `format`. */
export function isPatternFormat(format: unknown): format is string {
  return typeof format === 'string' && format.startsWith('^');
}

const CHROMIUM_FORMATS = new Map([
  ['^([01][0-9]|2[0-3]):[0-5][0-9]', 'time'],
  ['^[0-9]{4}-(0[1-9]|1[0-2])-[0-9]{2}T', 'datetime-local'],
  ['^[0-9]{4}-(0[1-9]|1[0-2])$', 'month'],
  ['^[0-9]{4}-W', 'week'],
  ['^#[0-9a-zA-Z]{6}$', 'color'],
]);

/** The type of the `<input>` that such a format stands for. */
export function chromiumInputType(format: string): string | undefined {
  return [...CHROMIUM_FORMATS].find(([start]) => format.startsWith(start))?.[1];
}

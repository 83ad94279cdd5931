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

/** Nothing matches what is no pattern. It may never finish. */
export function matchesPattern(pattern: string, text: string): boolean {
  return compilePattern(pattern)?.test(text) ?? false;
}

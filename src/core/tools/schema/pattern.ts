/**
 * Compiles a schema's pattern, or gives `undefined` if it is invalid. It falls back from Unicode
 * mode, which rejects common escapes such as `\_` and `\-`. Running the result may never finish.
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

/** An invalid pattern matches nothing. This may never finish. */
export function matchesPattern(pattern: string, text: string): boolean {
  return compilePattern(pattern)?.test(text) ?? false;
}

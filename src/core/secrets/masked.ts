export const MASK = '••••••';

declare const MASKED: unique symbol;

/** It has been through the masker. Whatever writes a file or a log takes nothing else. */
export type Masked<T = string> = T & { readonly [MASKED]: true };

/** For the user's own file, which goes back to them as they wrote it. */
export function asWritten(text: string): Masked {
  return text as Masked;
}

/** A copy of `current` with the masks of `saved`, so that another login's secret is no change. */
export function withMasksOf<T>(saved: unknown, current: T): T {
  if (typeof saved === 'string' && typeof current === 'string') {
    return saved.includes(MASK) && fitsMasked(saved, current) ? (saved as T) : current;
  }
  if (typeof saved !== 'object' || typeof current !== 'object' || !saved || !current)
    return current;
  if (Array.isArray(current)) {
    return current.map((item: unknown, at) => withMasksOf(Reflect.get(saved, at), item)) as T;
  }
  const members = Object.entries(current).map(([key, member]: [string, unknown]) => [
    key,
    withMasksOf(Reflect.get(saved, key), member),
  ]);
  return Object.fromEntries(members) as T;
}

/** Whether a text may be what was masked. A mask stands for one or two words. */
function fitsMasked(masked: string, text: string): boolean {
  const [first, ...rest] = masked.split(MASK);
  if (!text.startsWith(first!)) return false;
  let at = first!.length;
  for (const [index, part] of rest.entries()) {
    const isLast = index === rest.length - 1;
    const next = isLast ? text.length - part.length : text.indexOf(part, at + 1);
    if (!text.startsWith(part, next) || !/^\S+(?: \S+)?$/.test(text.slice(at, next))) return false;
    at = next + part.length;
  }
  return at === text.length;
}

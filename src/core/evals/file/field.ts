import type { Path } from '../../json/pointer.ts';

/** A place in a case as a person writes it: `expectedCall[0].arguments.size`. */
export function fieldName(path: Path): string {
  const step = (key: string | number): string =>
    typeof key === 'string' && /^[\w$]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

export function shorten(text: string, length: number): string {
  // The cut may part a surrogate pair.
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}

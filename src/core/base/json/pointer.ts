export type Path = readonly (string | number)[];

export function toPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A path in the notation that people write: `expectedCall[0].arguments.size`. */
export function fieldName(path: Path): string {
  const step = (key: string | number): string =>
    typeof key === 'string' && /^[\w$]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

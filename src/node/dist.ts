import { fileURLToPath } from 'node:url';

/** A path in the built package, such as `extension`. This code runs from `dist/cli`. */
export function distPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

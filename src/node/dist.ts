import { fileURLToPath } from 'node:url';

// Built, this code runs from `dist/cli`. In tests it runs from `src/node`.
const DIST = import.meta.url.endsWith('.ts') ? '../../dist/' : '../';

/** A path in the built package, such as `extension`. */
export function distPath(path: string): string {
  return fileURLToPath(new URL(DIST + path, import.meta.url));
}

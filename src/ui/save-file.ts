import type { Masked } from '../core/secrets/masked.ts';

/** Hands the user a file through the browser's downloads. */
export function saveFile(
  name: string,
  parts: Masked<string | Blob>[],
  type = 'application/json',
): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Lines as a part of a file. The browser may keep a large one out of memory. */
export function blobOf(lines: readonly Masked[]): Masked<Blob> {
  return new Blob(lines.flatMap((line) => [line, '\n'])) as Masked<Blob>;
}

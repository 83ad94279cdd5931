import type { JsonDocument } from '../../../core/runs/evals/file/json-document.ts';
import { toPointer, type Path } from '../../../core/base/json/pointer.ts';

/** A field of the editor: the value at `path`, or its key. */
export interface Spot {
  path: Path;
  isKey?: boolean;
}

/** Typed text that the file cannot take, such as JSON with a syntax error. */
export interface Draft extends Spot {
  text: string;
  error: string;
}

export function isAt(draft: Draft, { path, isKey }: Spot): boolean {
  return !draft.isKey === !isKey && toPointer(draft.path) === toPointer(path);
}

/** A draft moves with its value, and ends when that value is replaced or removed. */
export function draftsAfter(
  drafts: readonly Draft[],
  before: JsonDocument,
  after: JsonDocument,
): Draft[] {
  return drafts.flatMap((draft) => {
    const path = after.follow(draft.path);
    if (!path) return [];
    const [was, is] = [before.get(draft.path), after.get(path)];
    return (draft.isKey ? is !== undefined : was === is) ? { ...draft, path } : [];
  });
}

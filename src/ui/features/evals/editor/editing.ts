import { InputError } from '../../../../core/base/errors.ts';
import { exactText, parseExact, type Exact } from '../../../../core/runs/evals/file/exact.ts';
import { readCase } from '../../../../core/runs/evals/file/read-case.ts';
import type { JsonDocument } from '../../../../core/runs/evals/file/json-document.ts';
import { toPointer, type Path } from '../../../../core/base/json/pointer.ts';
import { useWorkspace } from '../hooks.ts';

interface Editing {
  source: JsonDocument;
  /** For a keystroke in the field at `path`. Throws rather than leave the case malformed. */
  type: (path: Path, next: JsonDocument) => void;
  /** For a click. The focus then goes to the control named by `focus`. */
  act: (next: JsonDocument, focus?: Path) => void;
}

/** Paths start at the file, with the index of the case. */
export function useEditing(): Editing {
  const workspace = useWorkspace();
  return {
    source: workspace.source,
    type(path, next) {
      const entry = readCase(parseExact(next.get(path.slice(0, 1))!), 0);
      if ('problem' in entry) throw new InputError(entry.problem);
      workspace.edit(next, toPointer(path));
    },
    act(next, focus) {
      void workspace.attempt(() => workspace.edit(next));
      if (focus) focusField(focus);
    },
  };
}

/** Focuses the control at `path`, or the first within it, once the edit has been drawn. */
export function focusField(path: Path): void {
  const name = CSS.escape(toPointer(path));
  const selector = `.evals :is([name="${name}"], [name^="${name}/"])`;
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());
}

export function toSource(value: Exact): string {
  return exactText(value, 2);
}

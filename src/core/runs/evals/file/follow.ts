import type { Path } from '../../../base/json/pointer.ts';

/** Gives the path that a value has after an edit, or `undefined` if the edit removed it. */
export type Follow = (path: Path) => Path | undefined;

export function afterInsert(list: Path, index: number): Follow {
  return (path) => shifted(path, list, index, 1);
}

export function afterRemove(removed: Path): Follow {
  const index = removed.at(-1);
  return (path) => {
    if (isWithin(path, removed)) return undefined;
    return typeof index === 'number' ? shifted(path, removed.slice(0, -1), index, -1) : path;
  };
}

/** The new path of a value inside what was moved. `undefined` for any other value. */
export function movedTo(path: Path, from: Path, to: Path): Path | undefined {
  return isWithin(path, from) ? [...to, ...path.slice(from.length)] : undefined;
}

function shifted(path: Path, list: Path, from: number, step: number): Path {
  const index = path[list.length];
  const moves = isWithin(path, list) && typeof index === 'number' && index >= from;
  return moves ? path.with(list.length, index + step) : path;
}

function isWithin(path: Path, ancestor: Path): boolean {
  return ancestor.every((key, depth) => path[depth] === key);
}

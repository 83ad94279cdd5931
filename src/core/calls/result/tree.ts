import type { Outline, Span } from './outline.ts';

/** A longer list is parted into groups, and those into groups again. */
const GROUP_SIZE = 100;
/** A longer string or number opens into pieces. */
export const INLINE_LENGTH = 300;
const PIECE_LENGTH = 1000;
/** The rows that are open at first, and the levels that a search opens. */
const FIRST_ROWS = 40;
const REVEAL_DEPTH = 200;

export interface Row {
  id: string;
  parent?: Row;
  depth: number;
  /** `group`: some of the members or pieces of `value`. `piece`: a stretch of a long string. */
  kind: 'value' | 'group' | 'piece';
  /** The place among its container's members, or among its string's pieces. */
  index: number;
  name?: Span;
  value: Span;
  /** All the text that the row and its children stand for. */
  covers: Span;
  /** How many members or pieces it opens into, from `first` on. */
  size: number;
  first: number;
}

/** The rows in view. The root has none of its own: its members are the first level. */
export function visibleRows(outline: Outline, open: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const pending = childrenOf(outline, rootOf(outline)).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    if (open.has(row.id)) pending.push(...childrenOf(outline, row).reverse());
  }
  return rows;
}

/** Opens level after level for as long as the whole stays short. */
export function initiallyOpen(outline: Outline): Set<string> {
  const open = new Set<string>();
  const queue = childrenOf(outline, rootOf(outline));
  for (const row of queue) {
    if (row.size === 0 || !outline.isContainer(row.value) || row.depth > 8) continue;
    if (queue.length + Math.ceil(row.size / stepOf(row.size)) > FIRST_ROWS) continue;
    open.add(row.id);
    queue.push(...childrenOf(outline, row));
  }
  return open;
}

/** The rows from the first level down to the one that shows the text at `offset`. */
export function pathTo(outline: Outline, offset: number): Row[] {
  const path: Row[] = [];
  for (let row = rootOf(outline); path.length < REVEAL_DEPTH;) {
    const inside = childrenOf(outline, row).findLast(({ covers }) => covers.start <= offset);
    if (!inside) break;
    path.push((row = inside));
  }
  return path;
}

function rootOf(outline: Outline): Row {
  return valueRow(outline, undefined, 0, { value: outline.root });
}

function childrenOf(outline: Outline, parent: Row): Row[] {
  const step = stepOf(parent.size);
  return Array.from({ length: Math.ceil(parent.size / step) }, (_, place) => {
    const index = parent.first + place * step;
    if (step > 1) {
      return partRow(outline, parent, index, Math.min(step, parent.size - place * step));
    }
    return outline.isContainer(parent.value)
      ? valueRow(outline, parent, index, outline.member(parent.value, index))
      : partRow(outline, parent, index, 0);
  });
}

function stepOf(size: number): number {
  let step = 1;
  while (size > step * GROUP_SIZE) step *= GROUP_SIZE;
  return step;
}

function valueRow(
  outline: Outline,
  parent: Row | undefined,
  index: number,
  { name, value }: { name?: Span; value: Span },
): Row {
  const length = value.end - value.start;
  const pieces = length > INLINE_LENGTH ? Math.ceil(length / PIECE_LENGTH) : 0;
  return {
    id: String(value.start),
    parent,
    depth: parent ? parent.depth + 1 : 0,
    kind: 'value',
    index,
    name,
    value,
    covers: { start: (name ?? value).start, end: value.end },
    size: outline.isContainer(value) ? outline.size(value) : pieces,
    first: 0,
  };
}

/** A group of `size` members or pieces, or, with a size of 0, one piece. */
function partRow(outline: Outline, parent: Row, index: number, size: number): Row {
  const { value } = parent;
  const offsetOf = (at: number): number =>
    outline.isContainer(value)
      ? outline.offsetOf(value, at) + 1
      : wholeCharacter(outline.text, Math.min(value.start + at * PIECE_LENGTH, value.end));
  return {
    id: `${value.start}:${parent.depth}:${index}`,
    parent,
    depth: parent.depth + 1,
    kind: size > 0 ? 'group' : 'piece',
    index,
    value,
    covers: { start: offsetOf(index), end: offsetOf(index + Math.max(size, 1)) },
    size,
    first: index,
  };
}

/** Moves a cut off the middle of a surrogate pair. */
export function wholeCharacter(text: string, cut: number): number {
  return (text.codePointAt(cut - 1) ?? 0) > 0xffff ? cut + 1 : cut;
}

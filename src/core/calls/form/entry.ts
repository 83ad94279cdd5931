import { isJsonObject, type Json } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';

/**
 * A field's content, exactly as the user entered it. Only this decides what is sent; the schema
 * decides which controls show it. An omitted field has no entry.
 */
export type Entry = Content & {
  /** The options of a union that the user picked for it. See `planField`. */
  picks?: number[];
};

type Content =
  | { kind: 'value'; value: null | boolean | string }
  /** As typed, so it may be unfinished. */
  | { kind: 'number'; text: string }
  | { kind: 'json'; text: string }
  | { kind: 'array'; items: Item[] }
  | { kind: 'object'; members: Member[] };

export interface Item {
  /** Stays with a row when it is moved or renamed. */
  id: number;
  /** Absent in a row that was added and not yet filled in. */
  entry?: Entry;
}

export interface Member extends Item {
  key: string;
  /** The user typed its name, so it keeps its row even while that name is one of the schema's. */
  free?: boolean;
  /**
   * An option or a condition hides its field. It is neither shown nor sent until the field returns.
   */
  parked?: boolean;
}

export function entryOf(value: Json, depth = 0): Entry {
  if (typeof value === 'number') return { kind: 'number', text: JSON.stringify(value) };
  if (!Array.isArray(value) && !isJsonObject(value)) return { kind: 'value', value };
  if (depth >= LIMITS.descriptorDepth) return { kind: 'json', text: JSON.stringify(value) };
  if (Array.isArray(value)) {
    return {
      kind: 'array',
      items: value.map((item, id) => ({ id, entry: entryOf(item, depth + 1) })),
    };
  }
  const members = Object.entries(value).map(([key, member], id) => ({
    id,
    key,
    entry: entryOf(member, depth + 1),
  }));
  return { kind: 'object', members };
}

export function isNull(entry: Entry | undefined): boolean {
  return entry?.kind === 'value' && entry.value === null;
}

export function itemsOf(entry: Entry | undefined): Item[] {
  return entry?.kind === 'array' ? entry.items : [];
}

export function membersOf(entry: Entry | undefined): Member[] {
  return entry?.kind === 'object' ? entry.members : [];
}

export function nextId(rows: readonly Item[]): number {
  return rows.reduce((highest, { id }) => Math.max(highest, id), -1) + 1;
}

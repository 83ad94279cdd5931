import { createScanner, parseTree, type Node } from 'jsonc-parser';
import { parseJson } from '../../../base/json/parse.ts';
import type { Path } from '../../../base/json/pointer.ts';
import { afterInsert, afterRemove, movedTo, type Follow } from './follow.ts';

/**
 * The text of a JSON file, edited in place. All that an edit does not touch stays byte for byte:
 * unknown fields, big integers, key order, comments and layout. Each edit gives a new JsonDocument.
 */
export class JsonDocument {
  readonly text: string;
  /** Where a value of the original text is after the edits that led here, unless it was removed. */
  readonly follow: Follow;
  #tree?: Node;

  /** The text must parse. */
  constructor(text: string, follow: Follow = (path) => path) {
    this.text = text;
    this.follow = follow;
  }

  /** The text of the value at `path`, with its indentation removed. */
  get(path: Path): string | undefined {
    const node = this.#find(path);
    if (!node) return undefined;
    const text = this.text.slice(node.offset, endOf(node)).replaceAll('\r\n', '\n');
    return text.replaceAll(`\n${this.#indentAt(node)}`, '\n');
  }

  /** The keys of the object at `path`, in the order of the text. */
  keys(path: Path): string[] {
    const node = this.#find(path);
    return node?.type === 'object' ? [...new Set(node.children!.map(keyOf))] : [];
  }

  /** Puts JSON text at `path`. A new key, or an index past the end, is appended to its parent. */
  set(path: Path, json: string): JsonDocument {
    const node = this.#find(path);
    if (node) return this.#splice(node.offset, endOf(node), json, this.#indentAt(node));
    const parent = this.#find(path.slice(0, -1))!;
    const entry = parent.type === 'array' ? json : `${JSON.stringify(path.at(-1))}: ${json}`;
    const last = parent.children!.at(-1);
    if (last) return this.#insertAfter(last, entry);
    const opened = `\n${entry}`.replaceAll('\n', `\n${this.#indentUnit()}`);
    return this.#splice(
      parent.offset + 1,
      parent.offset + 1,
      `${opened}\n`,
      this.#indentAt(parent),
    );
  }

  /** Adds an item to the array at `path`, which is made if it is absent or null. */
  insert(path: Path, index: number, json: string): JsonDocument {
    return this.#then(this.#inserted(path, index, json), afterInsert(path, index));
  }

  remove(path: Path): JsonDocument {
    return this.#then(this.#removed(path), afterRemove(path));
  }

  renameKey(path: Path, key: string): JsonDocument {
    const name = this.#find(path)!.parent!.children![0]!;
    const renamed = this.#splice(name.offset, endOf(name), JSON.stringify(key));
    return this.#then(renamed, (each) => movedTo(each, path, path.with(-1, key)) ?? each);
  }

  /** `index` counts the items of the array at `to` once the moved one has left its place. */
  move(from: Path, to: Path, index: number): JsonDocument {
    const moved = new JsonDocument(this.text).remove(from).insert(to, index, this.get(from)!);
    return this.#then(moved, (each) => movedTo(each, from, [...to, index]) ?? moved.follow(each));
  }

  #inserted(path: Path, index: number, json: string): JsonDocument {
    const array = this.#find(path);
    if (array?.type !== 'array') return this.set(path, '[]').set([...path, 0], json);
    const [previous, next] = [array.children![index - 1], array.children![index]];
    if (!next) return this.set([...path, index], json);
    if (previous) return this.#insertAfter(previous, json);
    return this.#splice(
      next.offset,
      next.offset,
      json + this.#separator(next),
      this.#indentAt(next),
    );
  }

  #removed(path: Path): JsonDocument {
    const node = this.#find(path);
    if (!node) return this;
    const entry = node.parent!.type === 'property' ? node.parent! : node;
    // Remove earlier duplicates of the key too, or one of them would take its place.
    return entry === node ? this.#without(entry) : this.#without(entry).#removed(path);
  }

  #then({ text }: JsonDocument, step: Follow): JsonDocument {
    return new JsonDocument(text, (path) => {
      const before = this.follow(path);
      return before && step(before);
    });
  }

  #find(path: Path): Node | undefined {
    let node = (this.#tree ??= parseTree(this.text, [], { allowTrailingComma: true }));
    for (const key of path) {
      if (node?.type === 'array') node = node.children![key as number];
      // Of two equal keys, the last is the one that JSON.parse keeps.
      else node = node?.children?.findLast((each) => keyOf(each) === key)?.children![1];
    }
    return node;
  }

  #insertAfter(sibling: Node, entry: string): JsonDocument {
    const end = endOf(sibling);
    return this.#splice(end, end, this.#separator(sibling) + entry, this.#indentAt(sibling));
  }

  #separator({ parent, offset }: Node): string {
    return this.text.slice(parent!.offset, offset).includes('\n') ? ',\n' : ', ';
  }

  /** Removes an entry and one comma, and keeps its neighbours' comments. */
  #without(entry: Node): JsonDocument {
    const { children, offset, length } = entry.parent!;
    if (children!.length === 1) return this.#splice(offset + 1, offset + length - 1, '');
    if (entry !== children!.at(-1)) {
      const rest = this.#commaAfter(entry) + 1;
      return this.#splice(entry.offset, rest + this.text.slice(rest).search(/\S/), '');
    }
    const comma = this.#commaAfter(children!.at(-2)!);
    const between = this.text.slice(comma + 1, entry.offset);
    return new JsonDocument(
      this.text.slice(0, comma) + (between.trim() && between) + this.text.slice(endOf(entry)),
    );
  }

  #commaAfter(entry: Node): number {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(entry));
    scanner.scan();
    return scanner.getTokenOffset();
  }

  #splice(from: number, to: number, text: string, indent = ''): JsonDocument {
    const lineBreak = this.text.includes('\r\n') ? '\r\n' : '\n';
    const placed = text.replace(/\r?\n/g, lineBreak + indent);
    return new JsonDocument(this.text.slice(0, from) + placed + this.text.slice(to), this.follow);
  }

  #indentAt({ offset }: Node): string {
    const line = this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset);
    return /^[ \t]*/.exec(line)![0];
  }

  #indentUnit(): string {
    return /\n([ \t]+)/.exec(this.text)?.[1] ?? '  ';
  }
}

/** Strips the comments around a value, since a trailing one would comment out what follows it. */
export function bareValue(text: string): string {
  parseJson(text, { lenient: true });
  return new JsonDocument(text).get([])!;
}

function keyOf(property: Node): string {
  return property.children![0]!.value as string;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

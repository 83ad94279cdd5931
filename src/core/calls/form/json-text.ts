import { parseTree, type Node } from 'jsonc-parser';
import { tryParseJson } from '../../base/json/try-parse.ts';
import { nestsDeeperThan } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import type { Entry } from './entry.ts';
import { numberLiteral } from './read.ts';

/** An entry as JSON text. What is unfinished in it stays as typed, and is then unfinished JSON. */
export function printEntry(entry: Entry, indent = ''): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: string[], close: string): string =>
    lines.length === 0
      ? open + close
      : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;

  switch (entry.kind) {
    case 'value':
      return JSON.stringify(entry.value);
    case 'number':
      return numberLiteral(entry.text) ?? entry.text;
    case 'json':
      return entry.text.replaceAll('\n', `\n${indent}`);
    case 'array': {
      const lines = entry.items.flatMap((item) =>
        item.entry ? printEntry(item.entry, inner) : [],
      );
      return block('[', lines, ']');
    }
    case 'object': {
      const lines = entry.members.flatMap(({ key, entry: held, parked }) =>
        held && !parked ? `${JSON.stringify(key)}: ${printEntry(held, inner)}` : [],
      );
      return block('{', lines, '}');
    }
  }
}

/** JSON text as an entry, with every number's digits as written. `undefined` if it is not JSON. */
export function parseEntry(text: string): Entry | undefined {
  const value = tryParseJson(text);
  if (value === undefined) return undefined;
  if (nestsDeeperThan(value, LIMITS.descriptorDepth)) return { kind: 'json', text };

  const convert = ({ type, value, offset, length, children = [] }: Node): Entry => {
    if (type === 'number') return { kind: 'number', text: text.slice(offset, offset + length) };
    if (type === 'array') {
      return { kind: 'array', items: children.map((item, id) => ({ id, entry: convert(item) })) };
    }
    if (type !== 'object') return { kind: 'value', value: value as null | boolean | string };
    // As in JSON.parse, the last of two equal keys wins.
    const held = new Map(
      children.map(({ children }) => [children![0]!.value as string, children![1]!]),
    );
    const members = [...held].map(([key, member], id) => ({ id, key, entry: convert(member) }));
    return { kind: 'object', members };
  };
  return convert(parseTree(text)!);
}

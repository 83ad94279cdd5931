import { parseTree, type Node } from 'jsonc-parser';
import { isInteger, stringify } from 'lossless-json';
import { inexactNumber, parseJson } from '../../../base/json/parse.ts';
import { tryParseJson } from '../../../base/json/try-parse.ts';
import { nestsDeeperThan, type Json } from '../../../base/json/value.ts';

/** A deeper value could overflow the stack on its way to a worker or a report. */
const DEEPEST = 500;

/** JSON in which an integer too big for a number keeps its digits, as ids in results must. */
export type Exact = null | boolean | number | bigint | string | Exact[] | ExactObject;

export interface ExactObject {
  [key: string]: Exact;
}

export function isExactObject(value: Exact | undefined): value is ExactObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Throws an InputError with the line and column. Comments and trailing commas pass. */
export function parseExact(text: string): Exact {
  const { value, inexact } = parseJson(text, { lenient: true });
  return inexact.length === 0 ? value : valueOf(parseTree(text)!, text);
}

/** For text that may or may not be JSON, such as a result: it stays a string where it is not. */
export function parseIfJson(text: string): Exact {
  const value = tryParseJson(text);
  return value === undefined || nestsDeeperThan(value, DEEPEST) ? text : parseExact(text);
}

export function exactText(value: Exact | object, indent?: number): string {
  return stringify(value, undefined, indent)!;
}

/** For a receiver that takes only plain JSON. A big integer reaches it as a string of its digits. */
export function toJson(value: Exact): Json {
  const digits = (_key: string, each: unknown): unknown =>
    typeof each === 'bigint' ? String(each) : each;
  return JSON.parse(JSON.stringify(value, digits)) as Json;
}

function valueOf(node: Node, text: string): Exact {
  const children = node.children ?? [];
  if (node.type === 'array') return children.map((child) => valueOf(child, text));
  if (node.type === 'object') {
    const entry = ({ children: pair }: Node): [string, Exact] => [
      pair![0]!.value as string,
      valueOf(pair![1]!, text),
    ];
    return Object.fromEntries(children.map(entry));
  }
  const literal = text.slice(node.offset, node.offset + node.length);
  return isInteger(literal) && inexactNumber(literal) ? BigInt(literal) : (node.value as Exact);
}

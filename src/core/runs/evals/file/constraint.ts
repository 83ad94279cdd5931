import { messageOf } from '../../../base/errors.ts';
import { JSON_TYPES, type JsonType } from '../../../tools/schema/merged.ts';
import { exactText, isExactObject, type Exact, type ExactObject } from './exact.ts';

interface Operator {
  /** Says what is wrong with the operand, if anything. */
  fault: (operand: Exact) => string | undefined;
  holds: (operand: Exact, actual: Exact) => boolean;
  /** Completes "expected …". */
  wants: (operand: Exact) => string;
}

export function isNumeric(value: Exact | undefined): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

function comparison(words: string, compare: (actual: number, bound: number) => boolean): Operator {
  return {
    fault: (bound) => (isNumeric(bound) ? undefined : 'must be a number'),
    // `<` compares a bigint and a number exactly, whatever the types say.
    holds: (bound, actual) => isNumeric(actual) && compare(actual as number, bound as number),
    wants: (bound) => `a number ${words} ${exactText(bound)}`,
  };
}

export const OPERATORS: ReadonlyMap<string, Operator> = new Map<string, Operator>(
  Object.entries({
    $eq: { fault: () => undefined, holds: equal, wants: (value) => `exactly ${exactText(value)}` },
    $contains: {
      fault: (part) => (typeof part === 'string' ? undefined : 'must be a string'),
      holds: (part, actual) => typeof actual === 'string' && actual.includes(part as string),
      wants: (part) => `a string that contains ${exactText(part)}`,
    },
    $pattern: {
      fault: patternFault,
      holds: (pattern, actual) =>
        typeof actual === 'string' && toRegExp(pattern as string).test(actual),
      wants: (pattern) => `a string that matches ${exactText(pattern)}`,
    },
    $gt: comparison('above', (actual, bound) => actual > bound),
    $gte: comparison('of at least', (actual, bound) => actual >= bound),
    $lt: comparison('below', (actual, bound) => actual < bound),
    $lte: comparison('of at most', (actual, bound) => actual <= bound),
    $type: {
      fault: (type) =>
        JSON_TYPES.includes(type as JsonType)
          ? undefined
          : `must be one of ${JSON_TYPES.join(', ')}`,
      holds: hasType,
      wants: (type) => `a value of type ${type as string}`,
    },
    $any: { fault: () => undefined, holds: () => true, wants: () => 'any value' },
  } satisfies Record<string, Operator>),
);

/** An object whose keys all start with `$`. One other key makes it an ordinary object. */
export function isConstraint(value: Exact | undefined): value is ExactObject & { $: never } {
  const keys = isExactObject(value) ? Object.keys(value) : [];
  return keys.length > 0 && keys.every((key) => key.startsWith('$'));
}

/** A leading `(?i)` sets flags, which JavaScript itself does not allow there. */
export function toRegExp(pattern: string): RegExp {
  const [prefix = '', flags] = /^\(\?([a-z]+)\)/i.exec(pattern) ?? [];
  return new RegExp(pattern.slice(prefix.length), flags);
}

/** A pattern that matches this text literally. */
export function patternFor(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function patternFault(pattern: Exact): string | undefined {
  if (typeof pattern !== 'string') return 'must be a string';
  try {
    toRegExp(pattern);
    return undefined;
  } catch (error) {
    return `is not a valid JavaScript regular expression (${messageOf(error)})`;
  }
}

function hasType(type: Exact, value: Exact): boolean {
  if (type === 'null') return value === null;
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isExactObject(value);
  if (type === 'number') return isNumeric(value);
  if (type === 'integer') return typeof value === 'bigint' || Number.isInteger(value);
  return typeof value === type;
}

function equal(a: Exact, b: Exact): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const entries = Object.entries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => Object.hasOwn(b, key) && equal(value, (b as ExactObject)[key]!))
  );
}

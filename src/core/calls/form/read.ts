import { messageOf } from '../../base/errors.ts';
import { inexactNumber, parseJson } from '../../base/json/parse.ts';
import { toPointer } from '../../base/json/pointer.ts';
import type { Json, Problem } from '../../base/json/value.ts';
import type { Entry, Item, Member } from './entry.ts';

export const BLANK_ROW = 'Is empty: fill it in, or remove it';

export interface Reading {
  /** The value, without the parts that could not be parsed. */
  value?: Json;
  /**
   * Text that does not parse, or would change in parsing. Nothing may be sent while there is any.
   */
  unreadable: Problem[];
}

/** The value that an entry sends. */
export function read(entry: Entry | undefined): Reading {
  const unreadable: Problem[] = [];
  const path: (string | number)[] = [];
  const refuse = (message: string, below = ''): undefined => {
    unreadable.push({ pointer: toPointer(path) + below, message });
  };

  const row = (key: string | number, { entry }: Item, isRepeat = false): Json | undefined => {
    path.push(key);
    if (isRepeat) refuse('Has the same name as another field');
    const value = entry ? visit(entry) : refuse(BLANK_ROW);
    path.pop();
    return value;
  };

  const object = (members: Member[]): Json => {
    const values = new Map<string, Json>();
    for (const member of members.filter(({ parked }) => !parked)) {
      const value = row(member.key, member, values.has(member.key));
      if (value !== undefined) values.set(member.key, value);
    }
    return Object.fromEntries(values);
  };

  const json = (text: string): Json | undefined => {
    try {
      const { value, inexact } = parseJson(text);
      for (const { pointer, message } of inexact) refuse(message, pointer);
      return inexact.length === 0 ? value : undefined;
    } catch (error) {
      return refuse(messageOf(error));
    }
  };

  const number = (text: string): Json | undefined => {
    const literal = numberLiteral(text);
    if (literal === undefined) return refuse('Is not a number, such as 42 or -3.5');
    const inexact = inexactNumber(literal);
    return inexact ? refuse(inexact) : Number(literal);
  };

  const visit = (entry: Entry): Json | undefined => {
    switch (entry.kind) {
      case 'value':
        return entry.value;
      case 'number':
        return number(entry.text);
      case 'json':
        return json(entry.text);
      case 'array':
        // A stand-in keeps the later items at their index.
        return entry.items.map((item, index) => row(index, item) ?? null);
      case 'object':
        return object(entry.members);
    }
  };

  return { value: entry && visit(entry), unreadable };
}

/** Typed text as a JSON number. People also write `+1`, `.5` and `007`. */
export function numberLiteral(text: string): string | undefined {
  const [, sign, whole, rest] =
    /^([+-]?)(?=\.?\d)(\d*)((?:\.\d+)?(?:[eE][+-]?\d+)?)$/.exec(text.trim()) ?? [];
  if (whole === undefined) return undefined;
  return `${sign === '-' ? '-' : ''}${whole.replace(/^0+/, '') || '0'}${rest}`;
}

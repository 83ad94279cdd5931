import { getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { compareNumber, isInteger, isSafeNumber } from 'lossless-json';
import { InputError } from '../errors.ts';
import { toPointer } from './pointer.ts';
import { tryParseJson } from './try-parse.ts';
import type { Json, Problem } from './value.ts';

export interface ParsedJson {
  value: Json;
  /** Number literals that parsing changed. Pass them to the pipeline, which refuses the call. */
  inexact: Problem[];
}

const EXPLANATIONS: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'unexpected text (strings and names need straight double quotes)',
  InvalidNumberFormat: 'a malformed number',
  PropertyNameExpected: 'expected a name in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected }',
  CloseBracketExpected: 'expected ]',
  EndOfFileExpected: 'more text after the value',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfComment: 'an unclosed comment',
  UnexpectedEndOfString: 'an unclosed string',
  UnexpectedEndOfNumber: 'an unfinished number',
  InvalidUnicode: 'a malformed \\u escape',
  InvalidEscapeCharacter: 'an unknown escape (write a backslash as \\\\)',
  InvalidCharacter: 'a control character inside a string',
  '<unknown ParseErrorCode>': 'not JSON',
};

/** Why a number literal cannot reach a page as it was written, if it cannot. */
export function inexactNumber(literal: string): string | undefined {
  const parsed = Number(literal);
  if (isSafeNumber(literal, { approx: true })) return undefined;
  if (Number.isFinite(parsed) && compareNumber(literal, String(parsed)) === 0) return undefined;
  if (isInteger(literal) && Number.isFinite(parsed) && BigInt(literal) === BigInt(parsed)) {
    return undefined;
  }
  return `JavaScript cannot hold ${literal} exactly: the page would get ${parsed}`;
}

/**
 * Parses what a person or a model wrote, or throws an InputError with the line and column.
 * `lenient` lets comments and trailing commas pass, as editors do in files.
 */
export function parseJson(text: string, { lenient = false } = {}): ParsedJson {
  let value = tryParseJson(text);
  const mayBeInexact = /\d{16}|\d[eE][+-]?\d/.test(text);
  if (value !== undefined && !mayBeInexact) return { value, inexact: [] };

  const options = { allowTrailingComma: lenient, disallowComments: !lenient };
  const inexact: Problem[] = [];
  try {
    visit(
      text,
      {
        onLiteralValue(literal: unknown, offset, length, _line, _column, path) {
          if (typeof literal !== 'number') return;
          const message = inexactNumber(text.slice(offset, offset + length));
          if (message) inexact.push({ pointer: toPointer(path()), message });
        },
        onError(code, _offset, _length, line, column) {
          const cause = EXPLANATIONS[printParseErrorCode(code)];
          throw new InputError(`Invalid JSON at line ${line + 1}, column ${column + 1}: ${cause}`);
        },
      },
      options,
    );
    // The tree's objects have no prototype; the clone makes them ordinary.
    value ??= structuredClone(getNodeValue(parseTree(text, [], options)!) as Json);
  } catch (error) {
    throw error instanceof RangeError ? new InputError('The JSON is nested too deeply') : error;
  }
  return { value, inexact };
}

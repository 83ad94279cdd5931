import { InputError, messageOf } from '../../../base/errors.ts';
import { count } from '../../../base/text.ts';
import type { EvalCase } from './case.ts';
import { isExactObject, parseExact, type Exact } from './exact.ts';
import { readCase, type MalformedCase } from './read-case.ts';

export type CaseEntry = EvalCase | MalformedCase;

const SHOWN_PROBLEMS = 10;

/** Reads every case, including malformed ones. Throws if the text is not an evals file. */
export function readEntries(text: string, fileName: string): CaseEntry[] {
  if (text.trim() === '') throw new InputError(`${fileName} is empty.`);
  const value = parse(text, fileName);
  if (Array.isArray(value)) return value.map(readCase);
  const hint = isExactObject(value) && value.tools ? ' This looks like a file of tools.' : '';
  throw new InputError(`${fileName} must be an array of cases, in [ ].${hint}`);
}

/** Reads the cases for a run. Throws if any is malformed. */
export function readCases(text: string, fileName: string): EvalCase[] {
  const entries = readEntries(text, fileName);
  if (entries.length === 0) throw new InputError(`${fileName} has no cases.`);
  const problems = entries.flatMap((entry, index) =>
    'problem' in entry
      ? `  case ${index + 1}, ${JSON.stringify(entry.name)}: ${entry.problem}`
      : [],
  );
  if (problems.length === 0) return entries as EvalCase[];
  const more = problems.length - SHOWN_PROBLEMS;
  const shown = [...problems.slice(0, SHOWN_PROBLEMS), ...(more > 0 ? [`  and ${more} more`] : [])];
  throw new InputError(
    [`${fileName} has ${count(problems.length, 'malformed case')}:`, ...shown].join('\n'),
  );
}

function parse(text: string, fileName: string): Exact {
  try {
    return parseExact(text);
  } catch (error) {
    throw new InputError(`${fileName}: ${messageOf(error)}`);
  }
}

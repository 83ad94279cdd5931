import type { Exact } from '../../../../core/runs/evals/file/exact.ts';
import {
  parametersOf as schemaParameters,
  mergePossible,
} from '../../../../core/tools/schema/parameters.ts';
import { enumsOf, typesOf } from '../../../../core/tools/schema/merged.ts';
import type { Tool } from '../../../../core/tools/tool.ts';

const MOST_SUGGESTIONS = 200;

export interface Parameter {
  name: string;
  /** The strings that its schema lists. */
  choices: string[];
  /** What a new row starts with, so that it compares a value of the right type. */
  initial: Exact;
}

export function toolNames(tools: readonly Tool[]): string[] {
  return [...new Set(tools.map(({ name }) => name))].slice(0, MOST_SUGGESTIONS);
}

/** The required ones first. The idempotency key is Toolscope's, so no case can expect one. */
export function parametersOf(tool: Tool | undefined): Parameter[] {
  if (!tool) return [];
  const parameters = schemaParameters(tool)
    .filter(({ name }) => name !== 'idempotencyKey')
    .sort((a, b) => Number(b.required) - Number(a.required));
  return parameters.slice(0, MOST_SUGGESTIONS).map(({ name, schemas }) => {
    const shape = mergePossible(tool, schemas);
    const listed = (enumsOf(shape)[0] ?? []).slice(0, MOST_SUGGESTIONS);
    const blanks = {
      string: '',
      number: 1,
      integer: 1,
      boolean: true,
      object: {},
      array: [],
      null: null,
    };
    const initial = listed[0] ?? blanks[typesOf(shape)?.[0] ?? 'string'];
    return { name, choices: listed.filter((value) => typeof value === 'string'), initial };
  });
}

import type { Exact } from '../../../../core/evals/exact.ts';
import {
  enumsOf,
  propertyNamesOf,
  propertySchemas,
  requiredOf,
  shapeOf,
  typesOf,
} from '../../../../core/schema/shape.ts';
import { argumentsSchema, type Tool } from '../../../../core/tools/tool.ts';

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
  const root = argumentsSchema(tool);
  const whole = shapeOf(root, [root]);
  const names = new Set([...requiredOf(whole), ...propertyNamesOf(whole)]);
  names.delete('idempotencyKey');
  return [...names].slice(0, MOST_SUGGESTIONS).map((name) => {
    const shape = shapeOf(
      root,
      propertySchemas(whole, name, () => false),
    );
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

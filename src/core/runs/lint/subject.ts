import type { Json, Problem } from '../../base/json/value.ts';
import { libraryOf } from './schema/library.ts';
import { subschemas, type SchemaNode } from '../../tools/schema/walk.ts';
import type { ToolDescriptor, Tool } from '../../tools/tool.ts';

export type LintedDescriptor = ToolDescriptor &
  Partial<Pick<Tool, 'source' | 'problem' | 'partial' | 'otherFields'>>;

export type Validate = (schema: Json, value: Json) => Problem[];

/** Runs a check that needs the validator, either at once or when the validator has loaded. */
export type WithValidator = (check: (validate: Validate) => void) => void;

/** What the rules about one tool see. Its schemas are walked once, for them all. */
export interface LintedTool {
  tool: LintedDescriptor;
  /** Every subschema of `inputSchema`, the root first. */
  inputs: SchemaNode[];
  /** Those, and the subschemas of `outputSchema`. */
  schemas: SchemaNode[];
}

export function subjectOf(tool: LintedDescriptor): LintedTool {
  // A library's object is one fault, and not one for each of its fields.
  const walk = (field: 'inputSchema' | 'outputSchema'): SchemaNode[] =>
    libraryOf(tool[field]) ? [] : subschemas(tool[field], `/${field}`);
  const inputs = walk('inputSchema');
  const schemas = inputs.concat(walk('outputSchema'));
  return { tool, inputs, schemas };
}

/** The browser does not list these, so they are read only when a tool is registered. */
const DROPPED_FIELDS = ['sideEffect', 'scope', 'outputSchema', 'exposedTo'];

/** Whether a field is empty only because it may not have been read. No rule may judge it then. */
export function isUnknown(tool: LintedDescriptor, field: keyof ToolDescriptor): boolean {
  if (!tool.problem && !(tool.partial && DROPPED_FIELDS.includes(field))) return false;
  const value = tool[field];
  // A contract has `{}` in place of an input schema that was left out.
  return !value || (typeof value === 'object' && Object.keys(value).length === 0);
}

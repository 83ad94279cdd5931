import type { Json, Problem } from '../json/value.ts';
import { subschemas, type SchemaNode } from '../schema/walk.ts';
import type { ToolDescriptor, Tool } from '../tools/tool.ts';

export type LintedDescriptor = ToolDescriptor & Partial<Pick<Tool, 'source' | 'problem'>>;

export type Validate = (schema: Json, value: Json) => Problem[];

/** What the rules about one tool see. Its schemas are walked once, for them all. */
export interface LintedTool {
  tool: LintedDescriptor;
  /** Every subschema of `inputSchema`, the root first. */
  inputs: SchemaNode[];
  /** Those, and the subschemas of `outputSchema`. */
  schemas: SchemaNode[];
  validate: Validate;
}

export function subjectOf(tool: LintedDescriptor, validate: Validate): LintedTool {
  const inputs = subschemas(tool.inputSchema, '/inputSchema');
  const schemas = inputs.concat(subschemas(tool.outputSchema, '/outputSchema'));
  return { tool, inputs, schemas, validate };
}

import type { ToolDescriptor, Tool } from '../tools/tool.ts';
import { walkSchema, type SchemaNode } from './schema/walk.ts';

export type LintedDescriptor = ToolDescriptor & Partial<Pick<Tool, 'source' | 'problem'>>;

/** What the rules about one tool see. Its schemas are walked once, for them all. */
export interface LintedTool {
  tool: LintedDescriptor;
  /** Every subschema of `inputSchema`, the root first. */
  inputs: SchemaNode[];
  /** Those, and the subschemas of `outputSchema`. */
  schemas: SchemaNode[];
}

export function subjectOf(tool: LintedDescriptor): LintedTool {
  const inputs = walkSchema(tool.inputSchema, '/inputSchema');
  return { tool, inputs, schemas: inputs.concat(walkSchema(tool.outputSchema, '/outputSchema')) };
}

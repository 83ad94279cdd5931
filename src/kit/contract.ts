import { schemaHash } from '../core/calls/schema-hash.ts';
import { messageOf } from '../core/base/errors.ts';
import { lintTool } from '../core/runs/lint/lint-tool.ts';
import type { Grading } from '../core/runs/lint/rule.ts';
import { TOOL_NAME, type ToolDescriptor } from '../core/tools/tool.ts';
import { ContractError, toFinding } from './contract-error.ts';
import { publishedSchema, standardOf } from './standard-schema.ts';
import type { Described, ToolDescription } from './types.ts';

/** A description that has passed the rules, as plain JSON. */
export type Contract = ToolDescription & ToolDescriptor;

export function toContract(described: Described, grading: Grading): Contract {
  const contract = JSON.parse(contractText(described)) as Contract;
  const { name, description, sideEffect } = contract;
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    throw new ContractError(name, ['Its name must be 1 to 128 letters, digits, "_", "-" or ".".']);
  }
  if (typeof description !== 'string' || description === '') {
    throw new ContractError(name, ['It has no description.']);
  }
  // In the kit, `sideEffect` decides which rules apply. MCP's hint is only passed on.
  const { destructiveHint: _hint, ...annotations } = contract.annotations ?? {};
  // A preset may let an effect go undeclared, but a misspelt "irreversible" must not pass.
  const rules: Grading['rules'] = {
    ...(sideEffect !== undefined && { 'side-effect-declared': 'error' }),
    ...grading.rules,
  };
  const errors = lintTool({ ...contract, annotations }, { ...grading, rules }).filter(
    ({ severity }) => severity === 'error',
  );
  const faults = errors.map(
    ({ rule, path, message }) => `${rule}${path ? ` at ${path}` : ''}: ${message}`,
  );
  if (errors.length > 0) throw new ContractError(name, faults, errors);
  return { ...contract, version: contract.version ?? schemaHash(contract) };
}

/** All that agents would be told of a tool, as JSON text. The rules have not seen it yet. */
export function contractText(described: Described): string {
  const { name, title, description, scope, sideEffect, exposedTo, version } = described;
  // The browser drops `sideEffect`, so other agents learn of it from these hints alone.
  const annotations = {
    ...(sideEffect !== undefined && { readOnlyHint: sideEffect === 'read' }),
    ...described.annotations,
    ...(sideEffect === 'irreversible' && { consequentialHint: true }),
  };
  try {
    return toJsonText({
      name,
      title,
      description,
      scope,
      sideEffect,
      inputSchema: publishedSchema(described.inputSchema, 'input'),
      outputSchema: publishedSchema(described.outputSchema, 'output'),
      annotations,
      exposedTo,
      version,
    });
  } catch (error) {
    const fault = messageOf(error);
    throw new ContractError(name, [fault], [toFinding(name, fault, 'schema-invalid')]);
  }
}

function toJsonText(contract: object): string {
  let nested: string | undefined;
  let text: string;
  try {
    text = JSON.stringify(contract, function (this: Record<string, unknown>, key, value: unknown) {
      const vendor = standardOf(this[key])?.vendor;
      if (vendor === undefined) return value;
      nested ??= `"${key}" is a ${vendor} schema inside a plain object. Write the whole schema with ${vendor}.`;
      return undefined;
    });
  } catch (error) {
    throw new Error(`It is not JSON: ${messageOf(error)}`, { cause: error });
  }
  if (nested) throw new Error(nested);
  return text;
}

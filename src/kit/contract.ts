import { schemaHash } from '../core/calls/schema-hash.ts';
import { messageOf } from '../core/errors.ts';
import { jsonCopy } from '../core/json/value.ts';
import { lintTool } from '../core/lint/lint-tool.ts';
import { TOOL_NAME, type ToolDescriptor } from '../core/tools/tool.ts';
import { ContractError } from './contract-error.ts';
import type { RegistryOptions, ToolDescription } from './types.ts';

/** A description that has passed the rules, as plain JSON. */
export type Contract = ToolDescription & ToolDescriptor;

export function toContract(described: ToolDescription, rules: RegistryOptions['rules']): Contract {
  const contract = asJson(described);
  const { name, description } = contract;
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    throw new ContractError(name, ['Its name must be 1 to 128 letters, digits, "_", "-" or ".".']);
  }
  if (typeof description !== 'string' || description === '') {
    throw new ContractError(name, ['It has no description.']);
  }
  // In the kit, `sideEffect` decides which rules apply. MCP's hint is only passed on.
  const { destructiveHint: _hint, ...annotations } = contract.annotations ?? {};
  const errors = lintTool({ ...contract, annotations }, { preset: 'strict', rules }).filter(
    ({ severity }) => severity === 'error',
  );
  const faults = errors.map(
    ({ rule, path, message }) => `${rule}${path ? ` at ${path}` : ''}: ${message}`,
  );
  if (errors.length > 0) throw new ContractError(name, faults, errors);
  return { ...contract, version: contract.version ?? schemaHash(contract) };
}

function asJson(described: ToolDescription): Contract {
  const { name, title, description, scope, sideEffect, inputSchema, outputSchema, version } =
    described;
  // The browser drops `sideEffect`, so other agents learn of it from these hints alone.
  const annotations = {
    readOnlyHint: sideEffect === 'read',
    ...described.annotations,
    ...(sideEffect === 'irreversible' && { consequentialHint: true }),
  };
  try {
    const contract = {
      name,
      title,
      description,
      scope,
      sideEffect,
      inputSchema,
      outputSchema,
      annotations,
      version,
    };
    return jsonCopy(contract) as Contract;
  } catch (error) {
    throw new ContractError(name, [`It is not JSON: ${messageOf(error)}`]);
  }
}

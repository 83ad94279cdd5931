import { createRegistry } from './registry.ts';

export { ContractError } from './contract-error.ts';
export { fail, ok } from './envelope.ts';
export type { Envelope, Failure, Meta, Success } from './envelope.ts';
export { createRegistry };
export type {
  CallEvent,
  IdempotencyStore,
  InputOf,
  ParsedOf,
  Registry,
  RegistryOptions,
  Tool,
  ToolDefinition,
  ToolDescription,
  ToolSlot,
} from './types.ts';

/** The default registry: strict rules, no capability check, and keys kept in memory. */
export const { defineTool, createSlot, describeTools, callTool, expose, subscribe } =
  createRegistry();

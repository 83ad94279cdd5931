import { ContractError } from './contract-error.ts';
import { fail } from './envelope.ts';
import type { Tool } from './types.ts';

/**
 * `toolscope lint` puts a `RefusalListener` on `globalThis` under this key, so that a module goes
 * on loading past a refused tool. The key is global because a module has its own copy of the kit.
 */
export const ON_REFUSAL = Symbol.for('toolscope.kit.onRefusal');

export type RefusalListener = (error: ContractError, standIn: object) => void;

/** Throws the error, unless the linter is listening: the module then gets a tool that does nothing. */
export function refuse(error: unknown, name: string): Tool {
  const listener = Reflect.get(globalThis, ON_REFUSAL) as RefusalListener | undefined;
  if (!listener || !(error instanceof ContractError)) throw error;
  const standIn = { name, call: async () => fail('unknown_tool', error.message), remove() {} };
  listener(error, standIn);
  return standIn as unknown as Tool;
}

import { hasDryRun, hasKey } from '../core/calls/conventions.ts';
import { messageOf } from '../core/errors.ts';
import {
  describeProblem,
  isJsonObject,
  jsonCopy,
  type JsonObject,
  type Problem,
} from '../core/json/value.ts';
import { validate } from '../core/schema/validate.ts';
import { argumentsSchema } from '../core/tools/tool.ts';
import type { Contract } from './contract.ts';
import { fail, toEnvelope, withMeta } from './envelope.ts';
import type { Ending, Idempotency } from './idempotency.ts';
import type { RegistryOptions } from './types.ts';

export type Handler = (input: JsonObject, context: { signal: AbortSignal }) => unknown;

export interface Call {
  contract: Contract;
  handler: Handler;
  input: unknown;
  signal: AbortSignal;
}

/** Checks the scope, then the input, then the key, and runs the handler. Never rejects. */
export async function runCall(
  call: Call,
  options: RegistryOptions,
  idempotency: Idempotency,
): Promise<Ending> {
  const { contract } = call;
  const { args, problems } = readInput(contract, call.input);
  const refusal = await checkScope(contract.scope, options);
  if (refusal) return refusal;
  if (!args) {
    return {
      envelope: fail('invalid_input', problems.map(describeProblem).join('\n'), { problems }),
    };
  }

  if (hasDryRun(contract) && args.dryRun === true) {
    const ending = await runHandler(call, args);
    return { ...ending, envelope: withMeta(ending.envelope, { dryRun: true }) };
  }
  const run = (): Promise<Ending> => runHandler(call, args);
  return hasKey(contract, args) ? idempotency.once(contract.name, args, run) : run();
}

function readInput(contract: Contract, input: unknown): { args?: JsonObject; problems: Problem[] } {
  try {
    const args = jsonCopy(input ?? {});
    if (!isJsonObject(args)) throw new Error('It must be a JSON object.');
    const problems = validate(argumentsSchema(contract), args);
    return problems.length > 0 ? { problems } : { args, problems };
  } catch (error) {
    return {
      problems: [{ pointer: '', message: `The input cannot be read. ${messageOf(error)}` }],
    };
  }
}

async function checkScope(
  scope: string | undefined,
  options: RegistryOptions,
): Promise<Ending | undefined> {
  // `capabilities: user?.scopes` grants nothing when there is no user.
  if (scope === undefined || !('capabilities' in options)) return undefined;
  const envelope = fail('forbidden', `The caller lacks the capability "${scope}".`);
  try {
    const { capabilities } = options;
    const held = new Set(typeof capabilities === 'function' ? await capabilities() : capabilities);
    return held.has(scope) ? undefined : { envelope };
  } catch (error) {
    return { envelope, error };
  }
}

async function runHandler({ handler, signal }: Call, args: JsonObject): Promise<Ending> {
  let returned: unknown;
  try {
    signal.throwIfAborted();
    returned = await handler(args, { signal });
  } catch (error) {
    return {
      envelope: fail(signal.aborted ? 'cancelled' : 'handler_failed', describeThrown(error)),
      error,
    };
  }
  try {
    const envelope = jsonCopy(toEnvelope(returned));
    return { envelope, acted: envelope.status === 'ok' };
  } catch (error) {
    const message = `The tool ran, but its result is not JSON: ${messageOf(error)}`;
    return { envelope: fail('invalid_result', message), acted: true, error };
  }
}

/** Many client libraries throw plain objects, with or without a message. */
function describeThrown(thrown: unknown): string {
  // Toolscope sees this `instanceof` during its own calls, and shows the developer the stack.
  if (thrown instanceof Error) return thrown.message;
  const { message = thrown } = Object(thrown) as { message?: unknown };
  return typeof message === 'string' ? message : 'The handler threw an error without a message.';
}

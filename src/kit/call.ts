import { hasDryRun, hasKey } from '../core/calls/conventions.ts';
import { messageOf } from '../core/base/errors.ts';
import {
  describeProblem,
  isJsonObject,
  jsonCopy,
  type JsonObject,
  type Problem,
} from '../core/base/json/value.ts';
import { validate } from '../core/tools/schema/validate.ts';
import { argumentsSchema } from '../core/tools/tool.ts';
import type { Contract } from './contract.ts';
import { fail, ok, toEnvelope, withMeta, type Envelope, type Meta } from './envelope.ts';
import type { Ending, Idempotency } from './idempotency.ts';
import { parse } from './standard-schema.ts';
import type { Definition, RegistryOptions } from './types.ts';

export interface Call {
  contract: Contract;
  /** Has the handler, and the schemas as their author gave them. */
  definition: Definition;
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
  if (!args) return invalidInput(problems);

  let parsed;
  try {
    parsed = await parse(call.definition.inputSchema, jsonCopy(args));
  } catch (error) {
    return threw(call, error);
  }
  // The library has the author's own messages, so they come first and are not said twice.
  const told = new Set(parsed.problems.map(({ pointer }) => pointer));
  const faults = [...parsed.problems, ...problems.filter(({ pointer }) => !told.has(pointer))];
  if (faults.length > 0) return invalidInput(faults);

  const run = (): Promise<Ending> => runHandler(call, parsed.value);
  // The schema's own default may be what asks for a dry run.
  const isDry = [args, parsed.value].some((each) => isJsonObject(each) && each.dryRun === true);
  if (hasDryRun(contract) && isDry) {
    const ending = await run();
    return { ...ending, envelope: withMeta(ending.envelope, { dryRun: true }) };
  }
  return hasKey(contract, args) ? idempotency.once(contract.name, args, run) : run();
}

/** Checks the input against the schema that agents are given. It has no `args` if it is unreadable. */
function readInput(contract: Contract, input: unknown): { args?: JsonObject; problems: Problem[] } {
  try {
    const args = jsonCopy(input ?? {});
    if (!isJsonObject(args)) throw new Error('It must be a JSON object.');
    return { args, problems: validate(argumentsSchema(contract), args) };
  } catch (error) {
    return {
      problems: [{ pointer: '', message: `The input cannot be read. ${messageOf(error)}` }],
    };
  }
}

function invalidInput(problems: Problem[]): Ending {
  return { envelope: fail('invalid_input', listOf(problems), { problems }) };
}

function listOf(problems: Problem[]): string {
  return problems.map(describeProblem).join('\n');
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

async function runHandler(call: Call, input: unknown): Promise<Ending> {
  const { handler, outputSchema } = call.definition;
  let returned: unknown;
  try {
    call.signal.throwIfAborted();
    returned = await handler(input as never, { signal: call.signal });
  } catch (error) {
    return threw(call, error);
  }
  try {
    return await toEnding(toEnvelope(returned), outputSchema);
  } catch (error) {
    return { ...invalidResult(`is not JSON: ${messageOf(error)}`), error };
  }
}

async function toEnding(envelope: Envelope, outputSchema: object | undefined): Promise<Ending> {
  if (envelope.status === 'error') return { envelope: jsonCopy(envelope), acted: false };
  let parsed;
  try {
    parsed = await parse(outputSchema, envelope.data);
  } catch (error) {
    return { ...invalidResult(`could not be checked: ${describeThrown(error)}`), error };
  }
  const { value, problems } = parsed;
  return problems.length > 0
    ? invalidResult(`does not match its outputSchema:\n${listOf(problems)}`, { problems })
    : { envelope: jsonCopy(ok(value, envelope.meta)), acted: true };
}

function invalidResult(fault: string, meta?: Meta): Ending {
  const message = `The tool ran, but its result ${fault}`;
  return { envelope: fail('invalid_result', message, meta), acted: true };
}

function threw({ signal }: Call, error: unknown): Ending {
  const code = signal.aborted ? 'cancelled' : 'handler_failed';
  return { envelope: fail(code, describeThrown(error)), error };
}

/** Many client libraries throw plain objects, with or without a message. */
function describeThrown(thrown: unknown): string {
  // Toolscope sees this `instanceof` during its own calls, and shows the developer the stack.
  if (thrown instanceof Error) return thrown.message;
  const { message = thrown } = Object(thrown) as { message?: unknown };
  return typeof message === 'string' ? message : 'The handler threw an error without a message.';
}

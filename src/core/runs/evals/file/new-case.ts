import type { CallRecord } from '../../../calls/record.ts';
import { InputError } from '../../../base/errors.ts';
import { isJsonObject, ownValue, type Json } from '../../../base/json/value.ts';
import type { SecretHints } from '../../../secrets/fields.ts';
import { Masker } from '../../../secrets/masker.ts';
import { clip } from '../../../base/text.ts';
import { isConstraint } from './constraint.ts';
import { parseIfJson, type Exact, type ExactObject } from './exact.ts';
import { EVAL_LIMITS } from '../limits.ts';

export interface PastCall {
  /** Tells which arguments are passwords, beyond those that are named so. */
  tool?: SecretHints;
  /** Absent if the call has not ended. */
  record?: CallRecord;
}

/** A request of the user's, and each reply of the model's that followed it. */
export interface PastTurn {
  prompt: string;
  steps: readonly { text: string; calls: readonly PastCall[] }[];
}

type EndedCall = PastCall & { record: CallRecord };

const NAME_LENGTH = 60;

/** A case that expects these calls. The author writes its request. Throws if no call was made. */
export function caseFromCalls(calls: readonly PastCall[], masker: Masker): ExactObject {
  const made = calls.filter(wasMade);
  if (made.length === 0) refuse('none of these calls reached its tool');
  const secrets = secretsOf(calls, masker);
  return {
    name: clip([...new Set(made.map(({ record }) => record.tool))].join(', '), NAME_LENGTH),
    messages: [{ role: 'user', type: 'message', content: '' }],
    expectedCall: made.map((call) => expectationOf(call, secrets)),
  };
}

/**
 * A case that expects the calls of the last turn. Earlier turns become its history. Throws if the
 * turn shows neither which calls are right nor that none is.
 */
export function caseFromConversation(turns: readonly PastTurn[], masker: Masker): ExactObject {
  const last = turns.at(-1)!;
  const made = callsIn(last).filter(wasMade);
  if (last.steps.length === 0) refuse('the model did not answer the last prompt');
  if (made.length === 0 && callsIn(last).length > 0) {
    refuse('no call of the last turn reached its tool');
  }

  const secrets = secretsOf(turns.flatMap(callsIn), masker);
  const say = (role: string, text: string): ExactObject[] =>
    text ? [{ role, type: 'message', content: secrets.text(text) }] : [];
  const history = turns
    .slice(0, -1)
    .flatMap(({ prompt, steps }) => [
      ...say('user', prompt),
      ...steps.flatMap(({ text, calls }) => [
        ...say('model', text),
        ...calls.filter(hasEnded).flatMap((call) => messagesOf(call, secrets)),
      ]),
    ]);
  return {
    name: clip(secrets.text(last.prompt).replace(/\s+/g, ' '), NAME_LENGTH),
    messages: [...history, ...say('user', last.prompt)],
    expectedCall: made.length > 0 ? made.map((call) => expectationOf(call, secrets)) : null,
  };
}

export function callsIn({ steps }: PastTurn): PastCall[] {
  return steps.flatMap(({ calls }) => calls);
}

/** A call that was denied or invalid never ran, so a case should not expect it. */
export function wasMade(call: PastCall): call is EndedCall {
  // Conversations of the first stored format have only the outcome.
  const { sent = true, outcome } = call.record ?? {};
  return hasEnded(call) && sent && outcome !== 'invalid' && outcome !== 'denied';
}

function hasEnded(call: PastCall): call is EndedCall {
  return call.record !== undefined;
}

function refuse(reason: string): never {
  throw new InputError(`No case was saved, because ${reason}.`);
}

/** Idempotency keys are kept out like passwords: a second run must not replay the first. */
function secretsOf(calls: readonly PastCall[], masker: Masker): Masker {
  const secrets = masker.scope();
  for (const { tool = {}, record } of calls.filter(hasEnded)) {
    secrets.learnArguments(tool, record.args);
    const key = ownValue(record.args, 'idempotencyKey');
    if (typeof key === 'string') secrets.keep(key);
  }
  return secrets;
}

function argumentsOf({ tool = {}, record }: EndedCall, secrets: Masker): Json {
  const { args } = secrets.split(tool, record.args);
  const { idempotencyKey: _key, ...rest } = isJsonObject(args) ? args : {};
  return rest;
}

function expectationOf(call: EndedCall, secrets: Masker): ExactObject {
  const { tool, result } = call.record;
  const expectation = { functionName: tool, arguments: literally(argumentsOf(call, secrets)) };
  if (!result || result === 'undefined' || result.length > EVAL_LIMITS.reportChars)
    return expectation;
  return { ...expectation, mockOutput: parseIfJson(secrets.text(result)) };
}

function messagesOf(call: EndedCall, secrets: Masker): ExactObject[] {
  const { tool: name, result, error } = call.record;
  const text = secrets.text(result ?? error?.message ?? 'null');
  const value = parseIfJson(clip(text, EVAL_LIMITS.reportChars));
  return [
    { role: 'model', type: 'functioncall', name, arguments: argumentsOf(call, secrets) },
    {
      role: 'user',
      type: 'functionresponse',
      name,
      response: { [error ? 'error' : 'result']: value },
    },
  ];
}

/** A value such as `{"$ref": …}` would be read as a constraint. */
function literally(value: Json): Exact {
  if (isConstraint(value)) return { $eq: value };
  if (Array.isArray(value)) return value.map(literally);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, literally(each)]));
}

import { maskPasswords, splitPasswords, type Password } from '../calls/passwords.ts';
import type { CallRecord } from '../calls/record.ts';
import { isJsonObject, ownValue, type Json } from '../json/value.ts';
import type { Tool } from '../tools/tool.ts';
import { isConstraint } from './constraint.ts';
import { parseIfJson, type Exact, type ExactObject } from './exact.ts';
import { shorten } from './field.ts';
import { EVAL_LIMITS } from './limits.ts';

export interface PastCall {
  /** Tells which arguments are passwords, beyond those that are named so. */
  tool?: Pick<Tool, 'inputSchema' | 'form'>;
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

/** A case that expects these calls. Its request is for the author to write. */
export function caseFromCalls(calls: readonly PastCall[]): ExactObject {
  const ended = calls.filter(hasEnded);
  const secrets = secretsOf(ended);
  return {
    name: shorten([...new Set(ended.map(({ record }) => record.tool))].join(', '), NAME_LENGTH),
    messages: [{ role: 'user', type: 'message', content: '' }],
    expectedCall: ended.map((call) => expectationOf(call, secrets)),
  };
}

/** A case that expects the calls of the last turn. Earlier turns become its history. */
export function caseFromConversation(turns: readonly PastTurn[]): ExactObject {
  const callsIn = ({ steps }: PastTurn): EndedCall[] =>
    steps.flatMap(({ calls }) => calls.filter(hasEnded));
  const secrets = secretsOf(turns.flatMap(callsIn));
  const say = (role: string, text: string): ExactObject[] =>
    text ? [{ role, type: 'message', content: maskPasswords(text, secrets) }] : [];
  const history = turns
    .slice(0, -1)
    .flatMap(({ prompt, steps }) => [
      ...say('user', prompt),
      ...steps.flatMap(({ text, calls }) => [
        ...say('model', text),
        ...calls.filter(hasEnded).flatMap((call) => messagesOf(call, secrets)),
      ]),
    ]);
  const last = turns.at(-1)!;
  // A call that the schema refused is a slip of the model's, and nothing to expect again.
  const sound = callsIn(last).filter(({ record }) => record.outcome !== 'invalid');
  return {
    name: shorten(maskPasswords(last.prompt, secrets).replace(/\s+/g, ' '), NAME_LENGTH),
    messages: [...history, ...say('user', last.prompt)],
    expectedCall: sound.length > 0 ? sound.map((call) => expectationOf(call, secrets)) : null,
  };
}

function hasEnded(call: PastCall): call is EndedCall {
  return call.record !== undefined;
}

/** Idempotency keys are kept out like passwords: a second run must not replay the first. */
function secretsOf(calls: EndedCall[]): Password[] {
  return calls.flatMap(({ tool = {}, record: { args } }) => {
    const key = ownValue(args, 'idempotencyKey');
    const keys = typeof key === 'string' && key ? [{ pointer: '', value: key }] : [];
    return [...splitPasswords(tool, args).passwords, ...keys];
  });
}

function argumentsOf({ tool = {}, record }: EndedCall, secrets: Password[]): Json {
  const { args } = splitPasswords(tool, record.args);
  const { idempotencyKey: _key, ...rest } = isJsonObject(args) ? args : {};
  const mask = (_name: string, value: Json): Json =>
    typeof value === 'string' ? maskPasswords(value, secrets) : value;
  return JSON.parse(JSON.stringify(rest, mask)) as Json;
}

function expectationOf(call: EndedCall, secrets: Password[]): ExactObject {
  const { tool, result } = call.record;
  const expectation = { functionName: tool, arguments: literally(argumentsOf(call, secrets)) };
  if (!result || result === 'undefined' || result.length > EVAL_LIMITS.reportChars)
    return expectation;
  return { ...expectation, mockOutput: parseIfJson(maskPasswords(result, secrets)) };
}

function messagesOf(call: EndedCall, secrets: Password[]): ExactObject[] {
  const { tool: name, result, error } = call.record;
  const text = maskPasswords(result ?? error?.message ?? 'null', secrets);
  const value = parseIfJson(shorten(text, EVAL_LIMITS.reportChars));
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

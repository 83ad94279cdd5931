import { ModelError, type ModelReply, type Usage } from '../../core/agent/model.ts';
import { parseJson } from '../../core/base/json/parse.ts';
import {
  isJsonObject,
  ownValue,
  type Json,
  type JsonObject,
  type Problem,
} from '../../core/base/json/value.ts';
import { parseCall } from '../calls.ts';
import { unusable } from '../endings.ts';
import { CUT_OFF } from '../transport.ts';
import { addExtras } from './extras.ts';
import { CHAT } from './request.ts';

interface WholeCall {
  id?: string;
  name: string;
  argumentsText: string;
  /** Numbers that parsing changed, in arguments that came as an object. */
  inexact: Problem[];
  extras: JsonObject;
}

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => [value ?? []].flat();
const stringOf = (value: Json | undefined): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** Joins the chunks of one reply. Servers vary in their shapes, so no field's type is assumed. */
export class ChatReply {
  readonly #failure: (error: Json) => ModelError;
  readonly #onText?: (piece: string) => void;
  readonly #calls: WholeCall[] = [];
  /** The call that fragments of each index are added to. */
  readonly #open = new Map<string, WholeCall>();
  readonly #extras: JsonObject = {};
  readonly #parts: Json[] = [];
  #text = '';
  #reason = '';
  #usage?: Usage;

  constructor(failure: (error: Json) => ModelError, onText?: (piece: string) => void) {
    this.#failure = failure;
    this.#onText = onText;
  }

  add(json: string): void {
    const { value, inexact } = parseJson(json);
    if (!isJsonObject(value)) throw new Error('A chunk is not an object.');
    const choice = objectOf(listOf(value.choices)[0]);
    const error = value.error || choice.error;
    if (error) throw this.#failure(error);
    this.#reason = stringOf(choice.finish_reason).toLowerCase() || this.#reason;
    if (isJsonObject(value.usage)) {
      const { prompt_tokens: input, completion_tokens: output } = value.usage;
      this.#usage = { input: Number(input) || 0, output: Number(output) || 0 };
    }

    const delta = objectOf(choice.delta ?? choice.message);
    const { role: _, content, refusal, tool_calls: calls, function_call: call, ...extras } = delta;
    addExtras(this.#extras, extras);
    for (const part of [...listOf(content), ...listOf(refusal)]) this.#addContent(part);
    for (const [position, fragment] of listOf(calls).entries()) {
      const problems = inexact.filter(({ pointer }) => pointer.includes(`_calls/${position}/`));
      this.#addFragment({ index: position, ...objectOf(fragment) }, problems);
    }
    if (call) this.#addFragment({ function: call }, inexact);
  }

  /** `done`: the stream had its `[DONE]`, which some servers send without a finish reason. */
  end(done: boolean): ModelReply {
    const reason = this.#reason;
    if (!reason && !done) throw new ModelError('network', CUT_OFF);
    if (/length|max_tokens/.test(reason)) throw unusable.tooLong(reason);
    if (/content_filter|safety/.test(reason)) throw unusable.withheld(reason);
    if (/error|abort|insufficient/.test(reason)) throw unusable.brokenOff(reason);
    if (this.#calls.length === 0 && this.#text.trim() === '') throw unusable.empty();

    const calls = this.#calls.map(({ id, name, argumentsText, inexact }) => ({
      ...parseCall(id, name, argumentsText),
      ...(inexact.length > 0 && { problems: inexact }),
    }));
    const ofCalls = this.#calls.map(({ extras }) => extras);
    const content = { message: this.#extras, parts: this.#parts, calls: ofCalls };
    return {
      message: { role: 'model', text: this.#text, calls, native: { provider: CHAT, content } },
      usage: this.#usage,
    };
  }

  #addContent(part: Json): void {
    const type = stringOf(ownValue(part, 'type'));
    if (type && !/^(text|output_text|refusal)$/.test(type)) return void this.#parts.push(part);
    const text = ownValue(part, 'text') ?? ownValue(part, 'refusal') ?? part;
    const piece = stringOf(ownValue(text, 'value') ?? text);
    this.#text += piece;
    if (piece) this.#onText?.(piece);
  }

  #addFragment(fragment: JsonObject, inexact: Problem[]): void {
    const { index, id: givenId, type: _, function: piece, ...extras } = fragment;
    const id = stringOf(givenId) || undefined;
    let call = this.#open.get(stringOf(index));
    // Some servers give every call the index 0, and tell them apart by id alone.
    if (!call || (id && call.id && id !== call.id)) {
      call = { name: '', argumentsText: '', inexact: [], extras: {} };
      this.#calls.push(call);
      this.#open.set(stringOf(index), call);
    }
    const { name, arguments: args = null } = objectOf(piece);
    call.id ??= id;
    call.name ||= stringOf(name);
    if (args !== null) call.argumentsText += typeof args === 'string' ? args : JSON.stringify(args);
    for (const { pointer, message } of inexact) {
      const [, inArguments] = /\/arguments(\/.*)/.exec(pointer) ?? [];
      if (inArguments) call.inexact.push({ pointer: inArguments, message });
    }
    addExtras(call.extras, extras);
  }
}

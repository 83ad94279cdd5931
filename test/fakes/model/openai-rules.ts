import { tryParseJson } from '../../../src/core/json/try-parse.ts';
import { isJsonObject } from '../../../src/core/json/value.ts';
import { FUNCTION_NAME, holds, Refusal } from './rules.ts';

const FIELDS = new Set(
  'model messages tools tool_choice stream stream_options temperature store'.split(' '),
);
const NOT_AT_TOP = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'];

export function refusal(message, status = 400, code = null) {
  return new Refusal(status, { message, type: 'invalid_request_error', param: null, code });
}

function demand(condition, message) {
  if (!condition) throw refusal(message);
}

export function checkRequest(request) {
  for (const field of Object.keys(request)) {
    demand(FIELDS.has(field), `Unrecognized request argument supplied: ${field}`);
  }
  demand(request.stream === true, 'This fake only streams.');
  if (request.tools) checkTools(request.tools);
  checkMessages(request.messages);
}

function checkTools(tools) {
  demand(tools.length > 0, "Invalid 'tools': empty array.");
  demand(tools.length <= 128, "Invalid 'tools': array too long. Expected at most 128.");
  const names = new Set();
  for (const [index, tool] of tools.entries()) {
    const { name, parameters } = tool.function;
    demand(tool.type === 'function', `Missing required parameter: 'tools[${index}].type'.`);
    demand(
      FUNCTION_NAME.test(name) && !names.has(name),
      `Invalid 'tools[${index}].function.name'.`,
    );
    names.add(name);
    const invalid = `Invalid schema for function '${name}':`;
    demand(
      parameters.type === 'object' && NOT_AT_TOP.every((key) => !(key in parameters)),
      `${invalid} schema must have type 'object' and not have ${NOT_AT_TOP.join('/')} at the top level.`,
    );
    demand(parameters.properties, `${invalid} object schema missing properties.`);
    demand(
      !holds(parameters, (each) => each.type === 'array' && !each.items),
      `${invalid} array schema missing items.`,
    );
  }
}

function checkMessages(messages) {
  const unanswered = "An assistant message with 'tool_calls' must be followed by tool messages.";
  demand(messages?.length > 0, "Invalid 'messages': empty array.");
  let open = [];
  for (const { role, content, tool_calls: calls, tool_call_id: id } of messages) {
    demand(['system', 'user', 'assistant', 'tool'].includes(role), `Invalid role: ${role}`);
    demand(typeof content === 'string' || calls, "Invalid value for 'content': expected a string.");
    if (role === 'tool') {
      demand(id && id === open.shift(), "A 'tool' message must answer a preceding tool call.");
      continue;
    }
    demand(open.length === 0, unanswered);
    demand(calls?.length !== 0, "Invalid 'tool_calls': empty array.");
    for (const call of calls ?? []) {
      demand(FUNCTION_NAME.test(call.function.name), "Invalid 'tool_calls.function.name'.");
      // Ollama's rule.
      demand(isJsonObject(tryParseJson(call.function.arguments)), 'invalid tool call arguments');
    }
    open = (calls ?? []).map((call) => call.id);
  }
  demand(open.length === 0, unanswered);
}

import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionFunctionTool,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { tryParseJson } from '../../../src/core/base/json/try-parse.ts';
import { isJsonObject } from '../../../src/core/base/json/value.ts';
import { checkFunctions, demand } from './openai-shared.ts';
import { FUNCTION_NAME, IMAGE_URL, unknownField } from './rules.ts';

export type ChatRequest = ChatCompletionCreateParamsStreaming & {
  tools?: ChatCompletionFunctionTool[];
};

export const callsOf = (message: ChatCompletionMessageParam) =>
  (message.role === 'assistant'
    ? (message.tool_calls ?? [])
    : []) as ChatCompletionMessageFunctionToolCall[];

export const imagesOf = ({ role, content }: ChatCompletionMessageParam): string[] =>
  role === 'user' && Array.isArray(content)
    ? content.flatMap((part) => (part.type === 'image_url' ? [part.image_url.url] : []))
    : [];

/** `reasonings` has what the fake thought before each call, by the call's id. */
export function checkRequest(request: ChatRequest, reasonings: Map<string, string>): void {
  const field = unknownField(request, [
    'model',
    'messages',
    'tools',
    'tool_choice',
    'stream',
    'stream_options',
    'temperature',
    'store',
  ]);
  demand(!field, `Unrecognized request argument supplied: ${field}`);
  demand(request.stream, 'This fake only streams.');
  if (request.tools) {
    const tools: ChatCompletionFunctionTool[] = request.tools;
    demand(
      tools.every(({ type }) => type === 'function'),
      "Missing required parameter: 'type'.",
    );
    checkFunctions(tools.map((tool) => tool.function));
  }
  checkMessages(request.messages);
  for (const message of request.messages) {
    if (message.role === 'assistant') checkReasoning(message, reasonings);
  }
}

function checkMessages(messages: ChatCompletionMessageParam[]): void {
  const unanswered = "An assistant message with 'tool_calls' must be followed by tool messages.";
  demand(messages?.length > 0, "Invalid 'messages': empty array.");
  let open: string[] = [];
  for (const message of messages) {
    const { role, content } = message;
    const calls = callsOf(message);
    demand(['system', 'user', 'assistant', 'tool'].includes(role), `Invalid role: ${role}`);
    demand(
      typeof content === 'string' || calls.length > 0 || (role !== 'tool' && content?.length),
      "Invalid value for 'content': expected a string.",
    );
    demand(
      imagesOf(message).every((url) => IMAGE_URL.test(url)),
      'Invalid image URL.',
    );
    if (message.role === 'tool') {
      const id = message.tool_call_id;
      demand(id && id === open.shift(), "A 'tool' message must answer a preceding tool call.");
      continue;
    }
    demand(open.length === 0, unanswered);
    demand(!('tool_calls' in message) || calls.length > 0, "Invalid 'tool_calls': empty array.");
    for (const call of calls) {
      demand(FUNCTION_NAME.test(call.function.name), "Invalid 'tool_calls.function.name'.");
      // Ollama's rule.
      demand(isJsonObject(tryParseJson(call.function.arguments)), 'invalid tool call arguments');
    }
    open = calls.map((call) => call.id);
  }
  demand(open.length === 0, unanswered);
}

/** DeepSeek's rule. */
function checkReasoning(
  message: ChatCompletionAssistantMessageParam & { reasoning_content?: string },
  reasonings: Map<string, string>,
): void {
  const reasoning = reasonings.get(callsOf(message)[0]?.id ?? '');
  demand(
    reasoning === undefined || reasoning === message.reasoning_content,
    'The `reasoning_content` in the thinking mode must be passed back to the API.',
  );
}

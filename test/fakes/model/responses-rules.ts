import type {
  FunctionTool,
  ResponseCreateParamsStreaming,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import { checkFunctions, demand, refusal } from './openai-shared.ts';
import { FUNCTION_NAME, IMAGE_URL, unknownField } from './rules.ts';

export type ResponsesRequest = Omit<ResponseCreateParamsStreaming, 'input' | 'tools'> & {
  input: ResponseInputItem[];
  tools?: FunctionTool[];
};

export const sealed = (reasoningId: string): string => btoa(`sealed ${reasoningId}`);

export const imagesOf = (item: ResponseInputItem): string[] =>
  item.type === 'function_call_output' && Array.isArray(item.output)
    ? item.output.flatMap((part) => (part.type === 'input_image' ? [part.image_url ?? ''] : []))
    : [];

/** `reasoningOf` has the id of the reasoning item that came before each item that the fake wrote. */
export function checkRequest(request: ResponsesRequest, reasoningOf: Map<string, string>): void {
  const field = unknownField(request, [
    'model',
    'input',
    'instructions',
    'tools',
    'tool_choice',
    'stream',
    'store',
    'include',
    'reasoning',
  ]);
  demand(!field, `Unknown parameter: '${field}'.`);
  demand(request.stream, 'This fake only streams.');
  if (request.tools) checkFunctions(request.tools);
  for (const { name, strict, parameters } of request.tools ?? []) {
    demand(
      strict === false || parameters?.additionalProperties === false,
      `Invalid schema for function '${name}': 'additionalProperties' is required to be supplied and to be false.`,
    );
  }
  demand(request.input?.length > 0, "Missing required parameter: 'input'.");
  checkCalls(request.input);
  checkReasoning(request, reasoningOf);
}

function checkCalls(input: ResponseInputItem[]): void {
  const open = new Set<string>();
  for (const [index, item] of input.entries()) {
    if (item.type === 'function_call') {
      demand(FUNCTION_NAME.test(item.name), `Invalid 'input[${index}].name'.`);
      demand(item.call_id, `Missing required parameter: 'input[${index}].call_id'.`);
      demand(typeof item.arguments === 'string', `Invalid type for 'input[${index}].arguments'.`);
      open.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      demand(
        open.delete(item.call_id),
        `No tool call found for function call output with call_id ${item.call_id}.`,
      );
      demand(
        imagesOf(item).every((url) => IMAGE_URL.test(url)),
        'Invalid image URL.',
      );
    }
  }
  demand(open.size === 0, `No tool output found for function call ${[...open][0]}.`);
}

function checkReasoning(
  { input, store }: ResponsesRequest,
  reasoningOf: Map<string, string>,
): void {
  const seen = new Set<string>();
  for (const item of input) {
    if (item.type === 'reasoning') {
      if (!item.encrypted_content && store === false) {
        const message = `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`;
        throw refusal(message, 404);
      }
      demand(
        item.encrypted_content === sealed(item.id),
        `The encrypted content for item ${item.id} could not be verified.`,
      );
      seen.add(item.id);
    }
    const needed = 'id' in item && reasoningOf.get(item.id ?? '');
    demand(
      !needed || seen.has(needed),
      `Item of type '${item.type}' was provided without its required 'reasoning' item: '${needed}'.`,
    );
  }
}

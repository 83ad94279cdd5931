import { isDeepStrictEqual } from 'node:util';
import type {
  Content,
  FunctionDeclaration,
  GenerateContentRequest,
  Part,
} from '@google/generative-ai';
import { FUNCTION_NAME, holds, Refusal, unknownField } from './rules.ts';

/** The SDK's types, with the fields that came after its last release. */
export type GeminiPart = Part & {
  thoughtSignature?: string;
  functionCall?: { id?: string };
  functionResponse?: { id?: string; parts?: GeminiPart[] };
};
export type GeminiContent = Omit<Content, 'parts'> & { parts: GeminiPart[] };
type Declaration = FunctionDeclaration & { parametersJsonSchema?: { type?: string } };
export type GeminiRequest = Omit<GenerateContentRequest, 'contents' | 'tools'> & {
  contents: GeminiContent[];
  systemInstruction?: Content;
  tools?: { functionDeclarations: Declaration[] }[];
  store?: boolean;
};

/** The parts of each turn with calls, by the signature that it was given. */
export type Signed = Map<string, GeminiPart[]>;

const NOT_IN_PARAMETERS = ['$schema', '$ref', '$defs', 'additionalProperties', 'const'];
const STAND_IN_SIGNATURE = 'skip_thought_signature_validator';

export function invalid(message: string, details?: object[]): Refusal {
  return new Refusal(400, { code: 400, message, status: 'INVALID_ARGUMENT', details });
}

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw invalid(message);
}

export function checkRequest(request: GeminiRequest, signed: Signed): void {
  const field = unknownField(request, [
    'contents',
    'tools',
    'toolConfig',
    'safetySettings',
    'systemInstruction',
    'generationConfig',
    'cachedContent',
    'store',
  ]);
  demand(!field, `Invalid JSON payload received. Unknown name "${field}".`);
  for (const { functionDeclarations } of request.tools ?? [])
    checkDeclarations(functionDeclarations);
  const { contents } = request;
  demand(contents?.length > 0, 'GenerateContentRequest.contents: contents is not specified');
  demand(contents.at(-1)!.role === 'user', 'Please ensure that the request ends with a user role.');
  for (const [index, content] of contents.entries()) {
    checkContent(content, `GenerateContentRequest.contents[${index}]`);
    checkCalls(content, contents[index - 1], signed);
    checkResponses(content, contents[index - 1]);
  }
}

function checkDeclarations(declarations: Declaration[]): void {
  const where = 'GenerateContentRequest.tools[0]';
  demand(declarations?.length > 0, `${where}.tool_type: required one_of must have one field`);
  demand(declarations.length <= 512, 'At most 512 function declarations can be specified.');
  const names = new Set();
  for (const [index, { name, parameters, parametersJsonSchema }] of declarations.entries()) {
    const at = `${where}.function_declarations[${index}]`;
    demand(FUNCTION_NAME.test(name), `${at}.name: Invalid function name.`);
    demand(!names.has(name), `Duplicate function declaration found: ${name}`);
    names.add(name);
    const unknown = NOT_IN_PARAMETERS.find((key) => holds(parameters, (each) => key in each));
    demand(!unknown, `Unknown name "${unknown}" at '${at}.parameters': Cannot find field.`);
    demand(
      !parametersJsonSchema || parametersJsonSchema.type === 'object',
      `${at}.parameters_json_schema: must describe an object`,
    );
  }
}

function checkContent({ role, parts }: GeminiContent, at: string): void {
  demand(role === 'user' || role === 'model', 'Please use a valid role: user, model.');
  demand(parts?.length > 0, `${at}.parts: contents.parts must not be empty.`);
  for (const { text, thoughtSignature, functionCall, functionResponse, inlineData } of parts) {
    demand(
      text || thoughtSignature || functionCall || functionResponse || inlineData?.data,
      `${at}.parts.data: required oneof field 'data' must have one initialized field`,
    );
  }
}

const callParts = (content?: GeminiContent) =>
  content?.parts.filter((part) => part.functionCall) ?? [];

function checkCalls(
  content: GeminiContent,
  before: GeminiContent | undefined,
  signed: Signed,
): void {
  const parts = callParts(content);
  if (parts.length === 0) return;
  demand(
    content.role === 'model' && before?.role === 'user',
    'Please ensure that function call turn comes immediately after a user turn or after a function response turn.',
  );
  const { thoughtSignature } = parts[0]!;
  demand(thoughtSignature, 'Function call is missing a thought_signature in functionCall parts.');
  demand(
    thoughtSignature === STAND_IN_SIGNATURE ||
      isDeepStrictEqual(signed.get(thoughtSignature), parts),
    'Corrupted thought signature.',
  );
}

function checkResponses({ parts }: GeminiContent, before: GeminiContent | undefined): void {
  const calls = callParts(before).map((part) => part.functionCall);
  const responses = parts.flatMap((part) => part.functionResponse ?? []);
  demand(
    responses.length === calls.length,
    'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.',
  );
  for (const [index, { id, name, response }] of responses.entries()) {
    demand(
      name === calls[index]!.name && id === calls[index]!.id,
      `The function response ${name} does not match its function call.`,
    );
    demand(
      typeof response === 'object' && response !== null && !Array.isArray(response),
      "Invalid value at 'function_response.response' (type.googleapis.com/google.protobuf.Struct)",
    );
    demand(
      !holds(response, (each) => '$ref' in each),
      'The referenced name in function_response.response does not match to a display_name in the function_response.parts.',
    );
  }
}

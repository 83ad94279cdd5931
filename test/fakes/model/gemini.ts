import type { UsageMetadata } from '@google/generative-ai';
import { argumentsText, halves, tokensIn, type FakeApi, type View } from './api.ts';
import {
  checkRequest,
  invalid,
  type GeminiContent,
  type GeminiRequest,
  type Signed,
} from './gemini-rules.ts';
import { Refusal } from './rules.ts';

const MODEL_PAGES = [
  [
    { name: 'models/gemini-flash-latest', supportedGenerationMethods: ['generateContent'] },
    { name: 'models/gemini-embedding-001', supportedGenerationMethods: ['embedContent'] },
  ],
  [{ name: 'models/gemini-pro-latest', supportedGenerationMethods: ['generateContent'] }],
];

export function geminiApi(): FakeApi<GeminiRequest> {
  const signed: Signed = new Map();

  return {
    model: 'gemini-flash-latest',
    keyVariable: 'GEMINI_API_KEY',
    basePath: '',
    eventEnd: '\r\n\r\n',

    route({ method, url, headers, body }, apiKey) {
      checkKey(headers['x-goog-api-key'], apiKey);
      if (method === 'GET' && url.pathname === '/v1beta/models') {
        const page = url.searchParams.get('pageToken') === 'next' ? 1 : 0;
        return { json: { models: MODEL_PAGES[page], nextPageToken: page ? undefined : 'next' } };
      }
      const [, model] = /^\/v1beta\/(.+):streamGenerateContent$/.exec(url.pathname) ?? [];
      if (!model) throw new Refusal(404, { message: `Cannot POST ${url.pathname}` });
      if (!/^models\/gemini-(flash|pro)-latest$/.test(model) || url.search !== '?alt=sse') {
        const message = `${model} is not found for API version v1beta, or is not supported for generateContent.`;
        throw new Refusal(404, { code: 404, message, status: 'NOT_FOUND' });
      }
      const request = JSON.parse(body) as GeminiRequest;
      checkRequest(request, signed);
      return { view: viewOf(request) };
    },

    failure({ fail, retrySeconds }) {
      if (fail === 'overload') {
        const error = { code: 503, message: 'The model is overloaded.', status: 'UNAVAILABLE' };
        return { status: 503, json: { error } };
      }
      const details = [
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${retrySeconds}s` },
      ];
      const message = 'You exceeded your current quota.';
      const error = { code: 429, message, status: 'RESOURCE_EXHAUSTED', details };
      return { status: 429, json: { error } };
    },

    events({ text = '', calls = [], finishReason = 'STOP', inputTokens }, view) {
      const signature = Buffer.from(`turn ${signed.size}`).toString('base64');
      const texts = halves(text).map((piece) => JSON.stringify({ text: piece }));
      const callParts = calls.map(({ name, args, id }, index) => {
        const head = JSON.stringify({ id, name }).slice(0, -1);
        const signing = index === 0 ? `,"thoughtSignature":"${signature}"` : '';
        return `{"functionCall":${head},"args":${argumentsText(args)}}${signing}}`;
      });
      if (calls.length > 0) signed.set(signature, JSON.parse(`[${callParts.join()}]`));
      const usageMetadata = {
        promptTokenCount: inputTokens ?? tokensIn(view.body),
        candidatesTokenCount: tokensIn([texts, callParts]),
      } satisfies Partial<UsageMetadata>;
      const content = { role: 'model', parts: [{ text: '' }] };
      return [
        ...[...texts, ...callParts].map(
          (part) => `{"candidates":[{"content":{"role":"model","parts":[${part}]},"index":0}]}`,
        ),
        { candidates: [{ content, finishReason, index: 0 }], usageMetadata },
      ];
    },
  };
}

function checkKey(given: unknown, apiKey: string): void {
  if (!given) {
    const message = "Method doesn't allow unregistered callers. Please use an API key.";
    throw new Refusal(403, { code: 403, message, status: 'PERMISSION_DENIED' });
  }
  if (given === apiKey) return;
  throw invalid('API key not valid. Please pass a valid API key.', [
    { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'API_KEY_INVALID' },
  ]);
}

function viewOf(body: GeminiRequest): View<GeminiRequest> {
  const isPrompt = ({ role, parts }: GeminiContent) =>
    role === 'user' && parts.some((part) => 'text' in part);
  const prompts = body.contents.filter(isPrompt).map(({ parts }) => parts[0]!.text!);
  const parts = body.contents
    .slice(body.contents.findLastIndex(isPrompt))
    .flatMap((content) => content.parts);
  const responses = parts.flatMap((part) => part.functionResponse ?? []);
  return {
    body,
    system: body.systemInstruction?.parts[0]?.text ?? '',
    prompts,
    prompt: prompts.at(-1),
    tools: (body.tools?.[0]?.functionDeclarations ?? []).map((each) => ({
      name: each.name,
      description: each.description,
      parameters: each.parametersJsonSchema,
    })),
    results: parts
      .flatMap((part) => part.functionCall ?? [])
      .map(({ name, args }, index) => ({ name, args, response: responses[index]!.response })),
    images: body.contents
      .flatMap((content) => content.parts)
      .flatMap((part) => part.functionResponse?.parts ?? part)
      .flatMap(({ inlineData: image }) =>
        image ? [`data:${image.mimeType};base64,${image.data}`] : [],
      ),
  };
}

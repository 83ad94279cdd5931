import { gemini } from './gemini/provider.ts';
import { openai } from './openai/provider.ts';
import type { Provider } from './provider.ts';

export const PROVIDERS = { gemini, openai } satisfies Record<string, Provider>;
export type ProviderId = keyof typeof PROVIDERS;

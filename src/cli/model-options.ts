import { Option, type Command } from 'commander';
import type { Model } from '../core/agent/model.ts';
import { InputError } from '../core/errors.ts';
import type { Connection, Provider } from '../models/provider.ts';
import type { ProviderId } from '../models/providers.ts';

export interface ModelOptions {
  provider: ProviderId;
  model?: string;
  baseUrl?: string;
  debuggingTools?: boolean;
}

export function addModelOptions(command: Command): Command {
  return command
    .optionsGroup('Model options:')
    .addOption(
      new Option(
        '--provider <name>',
        "gets the prompt and the tools' descriptions and results; its key is GEMINI_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY",
      )
        .choices(['gemini', 'anthropic', 'openai', 'openai-responses'] satisfies ProviderId[])
        .default('gemini'),
    )
    .option('--model <name>', "default: the provider's usual model, or the server's only one")
    .option('--base-url <url>', 'another server, such as http://localhost:11434/v1 for Ollama')
    .option('--debugging-tools', 'also offer the tools that are marked for debugging')
    .optionsGroup('Options:');
}

/** The model that the flags and the environment name. Call it before a browser is started. */
export async function modelFrom(options: ModelOptions): Promise<Model> {
  // Loaded here, because every command's start-up loads this file.
  const { PROVIDERS } = await import('../models/providers.ts');
  const { parseApiKey, parseBaseUrl } = await import('../models/connection.ts');
  const { withProgress } = await import('./model-progress.ts');
  const provider = PROVIDERS[options.provider];
  const connection = {
    baseUrl: parseBaseUrl(options.baseUrl ?? provider.defaultBaseUrl),
    apiKey: parseApiKey(process.env[provider.keyVariable] ?? ''),
  };
  if (!connection.apiKey && provider.needsKey(connection.baseUrl)) {
    throw new InputError(
      `No API key. Set ${provider.keyVariable}, or use a local model: --provider openai --base-url <url>.`,
    );
  }
  const name = options.model || provider.defaultModel || (await onlyModel(provider, connection));
  return withProgress(provider.createModel(connection, name));
}

async function onlyModel(provider: Provider, connection: Connection): Promise<string> {
  const names = await provider.listModels(connection, new AbortController().signal);
  if (names.length === 1) return names[0]!;
  const some = names.slice(0, 20).join(', ') + (names.length > 20 ? ', …' : '');
  throw new InputError(`Name a model with --model. The server has ${some || 'none'}.`);
}

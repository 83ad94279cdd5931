import type { Model } from '../core/agent/model.ts';
import { InputError } from '../core/base/errors.ts';
import type { Masker } from '../core/secrets/masker.ts';
import { parseApiKey, parseBaseUrl, parseWorkspace } from '../models/connection.ts';
import type { Connection, Provider } from '../models/provider.ts';
import { PROVIDERS } from '../models/providers.ts';
import type { ModelOptions } from './project-types.ts';

/** The model that the options and the environment name. Call it before a browser is started. */
export async function modelFrom(options: ModelOptions, masker: Masker): Promise<Model> {
  const provider = PROVIDERS[options.provider ?? 'gemini'];
  if (!provider) throw new InputError(`There is no provider "${options.provider}".`);
  const connection = {
    baseUrl: parseBaseUrl(options.baseUrl ?? provider.defaultBaseUrl),
    apiKey: parseApiKey(process.env[provider.keyVariable] ?? ''),
    workspace: parseWorkspace(process.env.ANTHROPIC_WORKSPACE_ID),
  };
  if (!connection.apiKey && provider.needsKey(connection.baseUrl)) {
    throw new InputError(
      `No API key. Set ${provider.keyVariable}, or use a local model: --provider openai --base-url <url>.`,
    );
  }
  masker.unscoped().keep(connection.apiKey);
  const name = options.model || provider.defaultModel || (await onlyModel(provider, connection));
  return provider.createModel(connection, name);
}

async function onlyModel(provider: Provider, connection: Connection): Promise<string> {
  const names = await provider.listModels(connection, new AbortController().signal);
  if (names.length === 1) return names[0]!;
  const some = names.slice(0, 20).join(', ') + (names.length > 20 ? ', …' : '');
  throw new InputError(`Name a model with --model. The server has ${some || 'none'}.`);
}

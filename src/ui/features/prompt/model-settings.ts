import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Model } from '../../../core/agent/model.ts';
import { PROVIDERS, type ProviderId } from '../../../models/providers.ts';
import { usePanel } from '../../hooks.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { StoredFormat } from '../../stored.ts';

/** An empty field means the provider's default. */
export interface ProviderChoice {
  baseUrl: string;
  model: string;
}

export interface ModelSettings {
  provider: ProviderId;
  choices: Partial<Record<ProviderId, ProviderChoice>>;
  /** By base URL, so that a key goes only where it was entered for. */
  keys: Record<string, string>;
}

const MODEL_SETTINGS: StoredFormat<ModelSettings> = {
  key: 'model',
  version: 1,
  initial: { provider: 'gemini', choices: {}, keys: {} },
};

export const modelSettings = perPanel((panel) => panel.stored(MODEL_SETTINGS));

function modelOf({ provider: id, choices, keys }: ModelSettings): Model | undefined {
  const provider = PROVIDERS[id];
  const baseUrl = choices[id]?.baseUrl || provider.defaultBaseUrl;
  const name = choices[id]?.model || provider.defaultModel;
  const apiKey = keys[baseUrl] ?? '';
  if (!name || (!apiKey && provider.needsKey(baseUrl))) return undefined;
  return provider.createModel({ baseUrl, apiKey }, name);
}

/** The model that the user has set up. Absent while it lacks a key or a name. */
export async function currentModel(panel: Panel): Promise<Model | undefined> {
  const settings = modelSettings(panel);
  await settings.loaded;
  return modelOf(settings.getState());
}

/** As `currentModel`, for a component. Absent too until the settings have been read. */
export function useModel(): Model | undefined {
  const settings = useStore(modelSettings(usePanel()));
  return useMemo(() => modelOf(settings), [settings]);
}

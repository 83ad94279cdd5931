import { useMemo } from 'react';
import { createStore, useStore } from 'zustand';
import type { Model } from '../../../core/agent/model.ts';
import { InputError } from '../../../core/base/errors.ts';
import { PROVIDERS, type ProviderId } from '../../../models/providers.ts';
import { usePanel } from '../../hooks.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { SettingsFormat } from '../../stored.ts';

/** An empty field means the provider's default. */
export interface ProviderChoice {
  baseUrl: string;
  model: string;
  workspace?: string;
}

export interface ModelSettings {
  provider: ProviderId;
  choices: Partial<Record<ProviderId, ProviderChoice>>;
  /** Keyed by base URL, so that a key is sent only to the server that it was entered for. */
  keys: Record<string, string>;
}

const MODEL_SETTINGS: SettingsFormat<ModelSettings> = {
  key: 'model',
  version: 1,
  isSettings: true,
  initial: { provider: 'gemini', choices: {}, keys: {} },
};

export const modelSettings = perPanel((panel) => panel.stored(MODEL_SETTINGS));

export type ModelEdits = Partial<ProviderChoice & { provider: ProviderId; apiKey: string }>;

/** What the user has typed and not yet saved. Every place that shows the form shares it. */
export const modelEdits = perPanel(() => createStore<ModelEdits>(() => ({})));

export function hasEdits(edits: ModelEdits): boolean {
  return Object.keys(edits).length > 0;
}

export const UNSAVED_MODEL = 'Save or discard your changes to the model settings first.';

/** What the user is told before the first prompt. */
export function dataNotice(baseUrl: string): string {
  const host = (URL.canParse(baseUrl) && new URL(baseUrl).host) || 'this server';
  return `Your prompts, the page’s tool descriptions and the tools’ results are sent to ${host}.`;
}

function baseUrlOf({ provider, choices }: ModelSettings): string {
  return choices[provider]?.baseUrl || PROVIDERS[provider].defaultBaseUrl;
}

/** The address of the saved model, for display. */
export function useBaseUrl(): string {
  return useStore(modelSettings(usePanel()), baseUrlOf);
}

function modelOf(settings: ModelSettings): Model | undefined {
  const { provider: id, choices, keys } = settings;
  const provider = PROVIDERS[id];
  const baseUrl = baseUrlOf(settings);
  const name = choices[id]?.model || provider.defaultModel;
  const apiKey = keys[baseUrl] ?? '';
  if (!name || (!apiKey && provider.needsKey(baseUrl))) return undefined;
  return provider.createModel({ baseUrl, apiKey, workspace: choices[id]?.workspace }, name);
}

/**
 * The model to send a request to. Absent while it lacks a key or a name. Throws an InputError while
 * the form has unsaved changes, since the request would go elsewhere than the form shows.
 */
export async function currentModel(panel: Panel): Promise<Model | undefined> {
  const settings = modelSettings(panel);
  await settings.loaded;
  if (hasEdits(modelEdits(panel).getState())) throw new InputError(UNSAVED_MODEL);
  return modelOf(settings.getState());
}

/** The saved model, for display. It is undefined until the settings have loaded. */
export function useModel(): Model | undefined {
  const settings = useStore(modelSettings(usePanel()));
  return useMemo(() => modelOf(settings), [settings]);
}

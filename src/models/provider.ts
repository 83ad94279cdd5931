import type { Model } from '../core/agent/model.ts';

/** Where a provider is, and the key for it there. An empty key is none. */
export interface Connection {
  baseUrl: string;
  apiKey: string;
  /** For a key of Anthropic's that covers several workspaces. */
  workspace?: string;
}

export interface Provider {
  label: string;
  defaultBaseUrl: string;
  /** Empty where servers share no name. */
  defaultModel: string;
  /** The environment variable that holds the key for the CLI. */
  keyVariable: string;
  needsKey(baseUrl: string): boolean;
  createModel(connection: Connection, name: string): Model;
  /** Rejects with a ModelError. */
  listModels(connection: Connection, signal: AbortSignal): Promise<string[]>;
}

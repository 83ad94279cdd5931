/** A well-known server that speaks Chat Completions, at its default address. */
export interface Preset {
  name: string;
  baseUrl: string;
  needsKey?: true;
  /** What the user must do first, as an instruction that ends in `command` where there is one. */
  setUp: string;
  command?: string;
}

export const PRESETS: readonly Preset[] = [
  {
    name: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    setUp: 'Start it with',
    command: "OLLAMA_ORIGINS='chrome-extension://*' OLLAMA_CONTEXT_LENGTH=32768 ollama serve",
  },
  {
    name: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    setUp: 'Load a model, then run',
    command: 'lms server start --cors',
  },
  {
    name: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    setUp: 'Start it with',
    command: 'llama-server --jinja -m model.gguf',
  },
  {
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    needsKey: true,
    setUp: 'Create a key at openrouter.ai/keys, and pick a model that supports tools.',
  },
];

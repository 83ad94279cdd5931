import { Option, type Command } from 'commander';
import type { ProviderId } from '../models/providers.ts';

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

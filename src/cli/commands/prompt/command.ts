import type { Command } from 'commander';
import { LIMITS } from '../../../core/base/limits.ts';
import { addModelOptions } from '../../model-options.ts';
import {
  addApprovalOptions,
  addExamples,
  addTargetOptions,
  positiveInteger,
} from '../../options.ts';
import type { PromptOptions } from './run.ts';

export function addPromptCommand(program: Command): void {
  const command = program
    .command('prompt')
    .description("let a model do a job with a page's tools")
    .argument('<target>', 'a URL or an HTML file')
    .argument('<text>', 'what to ask for')
    .option('--json', 'print {answer, calls, end, wording?, gaps?, warnings?}')
    .option('--wording <file>', "descriptions that the model reads in place of the page's")
    .option('--max-steps <n>', 'the most model requests', positiveInteger, LIMITS.agentSteps)
    .action(async (target: string, text: string, options: PromptOptions) =>
      (await import('./run.ts')).runPrompt(target, text, options),
    );
  addApprovalOptions(command);
  addModelOptions(command);
  addTargetOptions(command);
  addExamples(command, [
    'toolscope prompt http://localhost:5173 "What is on my list?"',
    'toolscope prompt http://localhost:5173 "Add milk" --yes --json',
    'toolscope prompt http://localhost:5173 "What is on my list?" --wording wording.json',
    'toolscope prompt page.html "Add milk" --provider openai --base-url http://localhost:11434/v1 --model qwen3',
  ]);
}

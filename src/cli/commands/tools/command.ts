import type { Command } from 'commander';
import { addExamples, addGapsOption, addTargetOptions, TARGET_HELP } from '../../options.ts';
import type { ToolsOptions } from './run.ts';

export function addToolsCommand(program: Command): void {
  const command = program
    .command('tools')
    .summary("list a page's tools")
    .description(
      'List the tools of a page, a kit module or a JSON file, or of every route of the config.',
    )
    .argument('[target]', TARGET_HELP)
    .option('--json', 'print the contract as JSON, which `lint --against` reads')
    .action(async (spec: string | undefined, options: ToolsOptions) =>
      (await import('./run.ts')).run(spec, options),
    );
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope tools http://localhost:3000',
    'toolscope tools http://localhost:3000 --json > tools.json',
    'toolscope tools page.html --wait-for checkout',
  ]);
}

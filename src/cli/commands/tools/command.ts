import type { Command } from 'commander';
import { addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import type { ToolsOptions } from './run.ts';

export function addToolsCommand(program: Command): void {
  const command = program
    .command('tools')
    .summary("list a page's tools")
    .description('List the tools of a page, a kit module or a JSON file.')
    .argument('<target>', 'a URL, an HTML file, a module of kit tools, or a JSON file of tools')
    .option('--json', 'print the contract as JSON, which `lint --against` reads')
    .action(async (spec: string, options: ToolsOptions) =>
      (await import('./run.ts')).run(spec, options),
    );
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope tools http://localhost:3000',
    'toolscope tools http://localhost:3000 --json > tools.json',
    'toolscope tools page.html --wait-for checkout',
  ]);
}

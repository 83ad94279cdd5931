import { Option, type Command } from 'commander';
import { addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import { addCrawlOptions } from './options.ts';
import type { MapOptions } from './run.ts';

export function addMapCommand(program: Command): void {
  const command = program
    .command('map')
    .summary("find an app's tools on all its routes")
    .description(
      "Find an app's tools by following its links, and by calling tools that lead to other tools. " +
        'It rehearses writes, so the server gets none, unless you approve them.',
    )
    .argument('[url]', "the page to start from; by default the config's routes")
    .option('--json', 'print the contract as JSON, which `lint --against` reads')
    .addOption(
      new Option('--format <format>', 'how to report')
        .choices(['text', 'json', 'mermaid'])
        .default('text')
        .conflicts('json'),
    )
    .action(async (spec: string | undefined, options: MapOptions) =>
      (await import('./run.ts')).run(spec, options),
    );
  addExamples(addTargetOptions(addGapsOption(addCrawlOptions(command))), [
    'toolscope map http://localhost:5173',
    'toolscope map http://localhost:5173 --exclude /admin --json > map.json',
    'toolscope map --format mermaid',
  ]);
}

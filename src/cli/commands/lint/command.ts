import { Option, type Command } from 'commander';
import { PRESETS } from '../../../core/lint/rule.ts';
import { addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import type { LintOptions } from './run.ts';

export function addLintCommand(program: Command): void {
  const command = program
    .command('lint')
    .summary('check the tools and the markup; exit with 1 on an error')
    .description('Check the tools and the markup of each target. Warnings do not make it fail.')
    .argument('<target...>', 'a URL, an HTML file, a module of kit tools, or a JSON file of tools')
    .addOption(
      new Option(
        '--preset <name>',
        "the rules' severities; by default the config's, or recommended",
      ).choices(PRESETS),
    )
    .option('--config <file>', 'read this instead of ./toolscope.config.json')
    .option('--against <tools.json>', 'report drift from this output of "toolscope tools --json"')
    .addOption(
      new Option('--format <format>', 'how to report')
        .choices(['text', 'json', 'sarif'])
        .default('text'),
    )
    .action(async (targets: string[], options: LintOptions) =>
      (await import('./run.ts')).run(targets, options),
    );
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope lint http://localhost:5173',
    'toolscope lint tools.json src/tools.js --preset strict',
    'toolscope lint http://localhost:5173 --against tools.json --fail-on-gaps',
    'toolscope lint tools.json --format sarif > toolscope.sarif',
  ]);
}
